package dev.sluice.connect;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Unix sockets, through junixsocket, which the library does not depend on. */
final class UnixSockets {
  private static final String FACTORY = "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg";

  // libpq has one folder compiled in, which differs between distributions.
  private static final List<String> USUAL_FOLDERS =
      List.of("/var/run/postgresql", "/run/postgresql", "/tmp");

  private UnixSockets() {}

  static boolean isUsualFolder(String host) {
    return USUAL_FOLDERS.contains(host);
  }

  static Optional<String> findUsualFolder(int port) {
    return USUAL_FOLDERS.stream()
        .filter(folder -> Files.exists(socket(folder, port)) && areSupported())
        .findFirst();
  }

  static void requireSupport() {
    if (!areSupported()) {
      throw new IllegalArgumentException(
          "A Unix socket needs com.kohlschutter.junixsocket:junixsocket-core on the class path.");
    }
  }

  /** As in libpq, encryption settings do not apply to a socket. */
  static Map<String, String> driverProperties(Endpoint endpoint) {
    return Map.ofEntries(
        Map.entry("socketFactory", FACTORY),
        Map.entry("socketFactoryArg", socket(endpoint.address(), endpoint.port()).toString()),
        Map.entry("sslmode", "disable"),
        Map.entry("gssEncMode", "disable"));
  }

  private static Path socket(String folder, int port) {
    return Path.of(folder, ".s.PGSQL." + port);
  }

  private static boolean areSupported() {
    return UnixSockets.class.getClassLoader().getResource(FACTORY.replace('.', '/') + ".class")
        != null;
  }
}
