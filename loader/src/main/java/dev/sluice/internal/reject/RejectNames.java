package dev.sluice.internal.reject;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses names for reject files that overwrite nothing. */
public final class RejectNames {
  public static final String REASONS = ".reasons.jsonl";

  private RejectNames() {}

  /** Refuses a name that the user gave if it holds anything. */
  static void requireUnused(Path wanted) {
    for (Path path : List.of(wanted, reasonsOf(wanted), treeOf(wanted))) {
      boolean used =
          path.equals(treeOf(wanted))
              ? holds(path, wanted.getFileName())
              : Files.isDirectory(path)
                  || (Files.isRegularFile(path) && path.toFile().length() > 0);
      if (used) {
        throw new Failure(
            path + " already exists, and rejected rows never overwrite a file.",
            Message.of("Move it, or give --rejects another name."));
      }
    }
    Path folder = wanted.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new Failure(
          "Cannot write " + wanted + ": its folder is missing or read-only.",
          Message.of("Give --rejects another name."));
    }
  }

  private static boolean holds(Path tree, Path name) {
    if (!Files.isDirectory(tree)) {
      return false;
    }
    try (Stream<Path> files = Files.walk(tree)) {
      return files.anyMatch(file -> file.endsWith(name) && file.toFile().length() > 0);
    } catch (IOException e) {
      throw Failure.of("Cannot read " + tree, e);
    }
  }

  /** Says whether writing rejects there would overwrite one of these real paths. */
  public static boolean isAnyOf(Path wanted, Set<String> inputs) {
    try {
      return Files.isRegularFile(wanted) && inputs.contains(wanted.toRealPath().toString());
    } catch (IOException e) {
      throw Failure.of("Cannot write " + wanted, e);
    }
  }

  /** Rejects wait on the disk that they are bound for, so that a lack of room shows early. */
  public static @Nullable Path spoolFolder(@Nullable Path wanted, boolean namedAfterInput) {
    if (wanted == null) {
      return namedAfterInput ? Path.of("").toAbsolutePath() : null;
    }
    return Files.exists(wanted) ? null : wanted.toAbsolutePath().getParent();
  }

  /** Returns the folder for the files whose records get values from folder names. */
  private static Path treeOf(Path wanted) {
    return wanted.resolveSibling(wanted.getFileName() + ".d");
  }

  /** Returns the name that is wanted for a file in these folders, and makes them. */
  static Path below(String folders, Path wanted) throws IOException {
    return folders.isEmpty()
        ? wanted
        : Files.createDirectories(treeOf(wanted).resolve(folders)).resolve(wanted.getFileName());
  }

  /** Returns the folders that {@link #below} has put a file in. */
  static String foldersOf(Path rejects, Path wanted) {
    for (int at = rejects.getNameCount() - 3; at >= 0; at--) {
      if (rejects.getName(at).equals(treeOf(wanted).getFileName())) {
        return rejects.subpath(at + 1, rejects.getNameCount() - 1).toString();
      }
    }
    return "";
  }

  static void deleteEmptyFolders(Path rejects, Path wanted) {
    Path tree = treeOf(wanted).toAbsolutePath();
    Path folder = rejects.toAbsolutePath().getParent();
    while (folder != null && folder.startsWith(tree) && folder.toFile().delete()) {
      folder = folder.getParent();
    }
  }

  public static Path reasonsOf(Path rejects) {
    return rejects.resolveSibling(rejects.getFileName() + REASONS);
  }

  /** Creates the first free file of NAME.csv, NAME-2.csv and so on. */
  static Path claim(Path wanted) throws IOException {
    String name = wanted.getFileName().toString();
    int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    for (int copy = 1; ; copy++) {
      Path path =
          copy == 1
              ? wanted
              : wanted.resolveSibling(name.substring(0, dot) + "-" + copy + name.substring(dot));
      try {
        if (!Files.exists(reasonsOf(path))) {
          return Files.createFile(path);
        }
      } catch (FileAlreadyExistsException e) {
        // Try the next number.
      }
    }
  }
}
