package dev.sluice.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The server's folder, held exclusively until closed. */
final class ServerFolder implements Closeable {
  private static final String FORMAT = "1";
  private static final String FORMAT_FILE = "sluice-format";
  private static final String LOCK_FILE = "sluice-lock";
  private static final String PASSWORD_FILE = "password";

  /** Has the port, for as long as the folder's holder shares the server. */
  private static final String PORT_FILE = "port";

  // Closing any channel on a file drops all of the process's locks on it, so a second claim from
  // this JVM has to be turned away before it opens the lock file.
  private static final Set<Path> CLAIMED = ConcurrentHashMap.newKeySet();

  /** Writes a file or a folder at the given path. */
  interface Maker {
    void make(Path target) throws IOException;
  }

  /** Another run holds the folder. */
  static final class InUseException extends IOException {
    private static final long serialVersionUID = 1L;

    InUseException(Path root) {
      super(root + " is in use by another run. Wait for it to end, or name another folder.");
    }
  }

  /** How to reach a server that another run shares. */
  record Shared(int port, String password) {}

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
        folder.stopSharing();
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

  /** Returns the server in {@code dir}, if the folder's holder is alive and shares it. */
  static Optional<Shared> findShared(Path dir) throws IOException {
    if (!Files.exists(dir.resolve(FORMAT_FILE)) || !Files.exists(dir.resolve(PORT_FILE))) {
      return Optional.empty();
    }
    try {
      // This succeeds only if the holder was killed, and then deletes the port that it left.
      claim(dir).close();
      return Optional.empty();
    } catch (InUseException held) {
      try {
        return Optional.of(
            new Shared(
                Integer.parseInt(Files.readString(dir.resolve(PORT_FILE)).strip()),
                Files.readString(dir.resolve(PASSWORD_FILE)).strip()));
      } catch (NoSuchFileException stopping) {
        return Optional.empty();
      }
    }
  }

  void share(int port) throws IOException {
    makeOnce(PORT_FILE, file -> Files.writeString(file, port + "\n"));
  }

  void stopSharing() throws IOException {
    Files.deleteIfExists(resolve(PORT_FILE));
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
        PASSWORD_FILE,
        file -> {
          byte[] secret = new byte[24];
          new SecureRandom().nextBytes(secret);
          writeSecret(file, HexFormat.of().formatHex(secret));
        });
  }

  /** Returns a file with the password in the form that libpq reads. */
  Path passFile(String user) throws IOException {
    return makeOnce("pgpass", file -> writeSecret(file, "*:*:*:" + user + ":" + password()));
  }

  private static void writeSecret(Path file, String line) throws IOException {
    restrictToOwner(Files.createFile(file), "rw-------");
    Files.writeString(file, line + "\n");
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
    throw new InUseException(root);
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
