package dev.sluice.testing;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;

/** Copies the folder of an embedded server, which may be running. */
final class ServerCopy {
  // Closing the lock file would drop this process's lock on it.
  private static final Set<String> LEFT_OUT = Set.of("sluice-lock", "postmaster.pid", "programs");

  private ServerCopy() {}

  static TemporaryFolder of(Path original) throws IOException {
    var copy = TemporaryFolder.create("sluice-private-server");
    copyEntries(original, copy.path());
    Files.createSymbolicLink(
        copy.path().resolve("programs"), original.resolve("programs").toRealPath());
    return copy;
  }

  private static void copyEntries(Path from, Path to) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(from)) {
      for (Path entry : entries) {
        String name = entry.getFileName().toString();
        if (!LEFT_OUT.contains(name)) {
          copy(entry, to.resolve(name));
        }
      }
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try {
      Files.copy(from, to, COPY_ATTRIBUTES, NOFOLLOW_LINKS);
      if (Files.isDirectory(from, NOFOLLOW_LINKS)) {
        copyEntries(from, to);
      }
    } catch (NoSuchFileException expected) {
      // The server removed it meanwhile, and replay of the log does without it.
    }
  }
}
