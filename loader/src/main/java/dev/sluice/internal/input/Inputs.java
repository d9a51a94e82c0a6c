package dev.sluice.internal.input;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Expands paths, folders and globs into inputs. */
public final class Inputs {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private Inputs() {}

  public static List<Input> at(Path path) {
    try {
      if (!Files.isDirectory(path)) {
        return List.of(Input.of(path.toString(), path));
      }
      return matching(path, Integer.MAX_VALUE, file -> true);
    } catch (IOException e) {
      throw Failure.of("Cannot read " + path, e);
    }
  }

  /** Returns the files in an archive, or else the file itself. */
  public static List<Input> within(Input file) {
    try {
      return ZipEntries.expand(file);
    } catch (IOException e) {
      throw Failure.of("Cannot read " + file.name(), e);
    }
  }

  /** A file that has the pattern as its very name wins over the pattern's matches. */
  public static List<Input> glob(String pattern) {
    Matcher wildcard = WILDCARD.matcher(pattern);
    if (!wildcard.find() || new File(pattern).exists()) {
      return at(Path.of(pattern));
    }
    String slashed = pattern.replace(File.separatorChar, '/');
    int start = slashed.lastIndexOf('/', wildcard.start()) + 1;
    String rest = slashed.substring(start);
    Path folder = Path.of(pattern.substring(0, start));
    int depth = rest.contains("**") ? Integer.MAX_VALUE : rest.split("/", -1).length;
    try {
      // As in a shell, "**/" also matches no folder at all.
      PathMatcher matcher =
          FileSystems.getDefault().getPathMatcher("glob:" + rest.replace("**/", "{**/,}"));
      return matching(folder, depth, matcher);
    } catch (java.util.regex.PatternSyntaxException e) {
      throw new Failure("No file is named " + pattern + ", and it is not a valid glob.", "", e);
    } catch (IOException e) {
      throw Failure.of("Cannot read " + pattern, e);
    }
  }

  private static List<Input> matching(Path folder, int depth, PathMatcher matcher)
      throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
      files =
          all.filter(file -> !Files.isDirectory(file))
              .filter(file -> matcher.matches(folder.relativize(file)))
              .filter(file -> isData(folder.relativize(file).toString()))
              .sorted()
              .toList();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }

    return files.stream().flatMap(file -> at(file).stream()).toList();
  }

  /** Leaves out hidden files, what archivers and Spark leave, and earlier loads' reject files. */
  static boolean isData(String relativePath) {
    return !NOT_DATA.matcher(relativePath).find();
  }

  private static final Pattern NOT_DATA =
      Pattern.compile(
          "(^|[/\\\\])(\\.(?!/)|~\\$|__MACOSX|_SUCCESS$|Thumbs\\.db$)"
              + "|(^|[/\\\\])_((common_)?metadata$|temporary[/\\\\]|(started_|committed_(vacuum)?)\\d+$)"
              + "|\\.crc$|_\\$folder\\$$"
              + "|\\.rejects(-\\d+)?\\.\\w+$|\\.reasons\\.jsonl$");
}
