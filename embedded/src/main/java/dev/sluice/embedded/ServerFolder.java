package dev.sluice.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The server's folder, held exclusively until closed. */
final class ServerFolder implements Closeable {
  private static final String FORMAT = "1";
  private static final String FORMAT_FILE = "sluice-format";
  private static final String LOCK_FILE = "sluice-lock";

  // Closing any channel on a file drops all of the process's locks on it, so a second claim from
  // this JVM has to be turned away before it opens the lock file.
  private static final Set<Path> CLAIMED = ConcurrentHashMap.newKeySet();

  /** Writes a file or a folder at the given path. */
  interface Maker {
    void make(Path target) throws IOException;
  }

  private final Path root;
  private final FileChannel lock;

  private ServerFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  static ServerFolder claim(Path dir) throws IOException {
    try {
      ServerFolder folder = lock(usableRoot(dir));
      try {
        restrictToOwner(folder.root, "rwx------");
        folder.makeOnce(FORMAT_FILE, file -> Files.writeString(file, FORMAT + "\n"));
        return folder;
      } catch (IOException e) {
        folder.close();
        throw e;
      }
    } catch (AccessDeniedException e) {
      throw new IOException(
          "Cannot use " + dir + " for the embedded server: permission denied.", e);
    }
  }

  Path resolve(String name) {
    return root.resolve(name);
  }

  /** Makes an entry unless it exists. It gets its name only when whole, so a kill is harmless. */
  Path makeOnce(String name, Maker maker) throws IOException {
    Path target = resolve(name);
    if (!Files.exists(target)) {
      Path partial = resolve(name + ".partial");
      deleteTree(partial);
      maker.make(partial);
      Files.move(partial, target);
    }
    return target;
  }

  Path passwordFile() throws IOException {
    return makeOnce(
        "password",
        file -> {
          byte[] secret = new byte[24];
          new SecureRandom().nextBytes(secret);
          restrictToOwner(Files.createFile(file), "rw-------");
          Files.writeString(file, HexFormat.of().formatHex(secret) + "\n");
        });
  }

  String password() throws IOException {
    return Files.readString(passwordFile()).strip();
  }

  @Override
  public void close() throws IOException {
    try {
      lock.close();
    } finally {
      CLAIMED.remove(root);
    }
  }

  private static Path usableRoot(Path dir) throws IOException {
    // initdb and pg_ctl put the path between double quotes in a shell command.
    if (dir.toAbsolutePath().toString().chars().anyMatch(c -> "\"$`".indexOf(c) >= 0)) {
      throw new IOException("PostgreSQL cannot run in " + dir + ": the path has a \", $ or `.");
    }
    if (Files.exists(dir.resolve(FORMAT_FILE))) {
      String format = Files.readString(dir.resolve(FORMAT_FILE)).strip();
      if (!format.equals(FORMAT)) {
        throw new IOException(
            "%s is in format %s, and this version of Sluice reads format %s. Name another folder."
                .formatted(dir, format, FORMAT));
      }
    } else if (!Files.exists(dir)) {
      Files.createDirectories(dir);
    } else if (!Files.isDirectory(dir) || holdsForeignFiles(dir)) {
      throw new IOException(
          dir + " is not the folder of an embedded server. Name a new or empty folder.");
    }
    return dir.toRealPath();
  }

  private static boolean holdsForeignFiles(Path dir) throws IOException {
    Set<String> madeFirst = Set.of(LOCK_FILE, FORMAT_FILE, FORMAT_FILE + ".partial");
    try (Stream<Path> entries = Files.list(dir)) {
      return entries.anyMatch(entry -> !madeFirst.contains(entry.getFileName().toString()));
    }
  }

  private static ServerFolder lock(Path root) throws IOException {
    if (CLAIMED.add(root)) {
      FileChannel channel = null;
      boolean locked = false;
      try {
        channel = FileChannel.open(root.resolve(LOCK_FILE), CREATE, WRITE);
        locked = channel.tryLock() != null;
        if (locked) {
          return new ServerFolder(root, channel);
        }
      } finally {
        if (!locked) {
          if (channel != null) {
            channel.close();
          }
          CLAIMED.remove(root);
        }
      }
    }
    throw new IOException(
        root + " is in use by another run. Wait for it to end, or name another folder.");
  }

  private static void restrictToOwner(Path path, String permissions) throws IOException {
    var posix = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    if (posix != null) {
      posix.setPermissions(PosixFilePermissions.fromString(permissions));
    }
  }

  private static void deleteTree(Path top) throws IOException {
    if (Files.exists(top)) {
      try (Stream<Path> tree = Files.walk(top)) {
        for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
