package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** PostgreSQL's programs: unpacks them from the class path and runs them. */
final class Programs {
  private static final String SYSTEM = system();

  private final Path bin;
  private final Path output;

  private Programs(Path bin, Path output) {
    this.bin = bin;
    this.output = output;
  }

  static Programs installIn(ServerFolder folder) throws IOException {
    Path home = folder.makeOnce("programs", Programs::unpack);
    return new Programs(home.resolve("bin"), folder.resolve("command.log"));
  }

  Path path(String program) {
    return bin.resolve(SYSTEM.equals("windows") ? program + ".exe" : program);
  }

  /** Runs a program to its end, even on an interrupted thread: a cancelled load must stop it. */
  void run(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (SYSTEM.equals("linux") && new UnixSystem().getUid() == 0) {
      // PostgreSQL refuses uid 0. In a user namespace it sees another uid, yet it still reaches a
      // folder under /root, which a switch to another account would not.
      command.addAll(List.of("unshare", "--user"));
    }
    command.add(path(program).toString());
    command.addAll(List.of(arguments));

    var builder = new ProcessBuilder(command).directory(bin.toFile());
    // PGTZ, PGPORT and their kin are meant for the client, but the server would read them too.
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    process.getOutputStream().close();
    if (process.onExit().join().exitValue() != 0) {
      String said = new String(Files.readAllBytes(output), UTF_8).strip();
      String advice = said.startsWith("unshare:") ? "\nRun Sluice as a user other than root." : "";
      throw new IOException("The embedded server's " + program + " failed: " + said + advice);
    }
  }

  private static void unpack(Path home) throws IOException {
    try (InputStream archive = openArchive();
        var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive)))) {
      for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
        if (entry.isDirectory()) {
          continue;
        }
        Path file = home.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else {
          Files.copy(tar, file);
          file.toFile().setExecutable(true);
        }
      }
    }
  }

  private static InputStream openArchive() throws IOException {
    String processor =
        switch (System.getProperty("os.arch")) {
          case "amd64", "x86_64" -> "x86_64";
          case "aarch64" -> "arm_64";
          default -> System.getProperty("os.arch");
        };
    String platform = SYSTEM + "-" + processor;
    InputStream archive = Programs.class.getResourceAsStream("/postgres-" + platform + ".txz");
    if (archive == null) {
      throw new IOException(
          "This build of Sluice has no embedded server for "
              + platform
              + ". Build it on this machine, or connect to a server of your own.");
    }
    return archive;
  }

  private static String system() {
    String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    if (name.startsWith("mac")) {
      return "darwin";
    }
    return name.startsWith("windows") ? "windows" : name;
  }
}
