package dev.sluice.cli;

import java.io.File;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * Replaces each {@code @FILE} with the words in that file. picocli's own reader drops backslashes
 * within quotes, and passes over a missing file.
 */
final class ArgumentFiles {
  private final CommandLine command;
  private final List<String> words = new ArrayList<>();
  private final Set<String> open = new HashSet<>();

  private ArgumentFiles(CommandLine command) {
    this.command = command;
  }

  static String[] expand(CommandLine command, String... args) {
    var files = new ArgumentFiles(command);
    List.of(args).forEach(files::add);
    return files.words.toArray(String[]::new);
  }

  private void add(String word) {
    if (!word.startsWith("@") || word.equals("@")) {
      words.add(word);
      return;
    }
    String name = word.substring(1);
    if (name.startsWith("@")) {
      words.add(name);
    } else if (!new File(name).exists() && (followsFlag() || new File(word).exists())) {
      words.add(word);
    } else if (open.add(name)) {
      read(name).forEach(this::add);
      open.remove(name);
    } else {
      throw unreadable(name, "it includes itself");
    }
  }

  private boolean followsFlag() {
    String last = words.isEmpty() ? "" : words.get(words.size() - 1);
    return command.getSubcommands().values().stream()
        .map(subcommand -> subcommand.getCommandSpec().optionsMap().get(last))
        .anyMatch(flag -> flag != null && flag.arity().min() > 0);
  }

  private List<String> read(String name) {
    try {
      // Editors on Windows add a byte-order mark and carriage returns.
      String text = Files.readString(Path.of(name));
      return ShellWords.of(text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n"));
    } catch (IOException | IllegalArgumentException e) {
      throw unreadable(name, reason(e));
    }
  }

  private static String reason(Exception e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    return e instanceof CharacterCodingException
        ? "it is not UTF-8"
        : String.valueOf(e.getMessage());
  }

  private ParameterException unreadable(String name, String reason) {
    return new ParameterException(
        command, "Cannot read the argument file " + name + ": " + reason + ".");
  }
}
