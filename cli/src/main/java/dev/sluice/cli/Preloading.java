package dev.sluice.cli;

import java.util.UUID;
import org.jdbi.v3.core.Jdbi;
import org.postgresql.ds.PGSimpleDataSource;

/** Starts the libraries that a load needs on a second core, while the first reads the flags. */
final class Preloading {
  private Preloading() {}

  static void start() {
    var thread = new Thread(Preloading::run, "sluice-preloading");
    thread.setDaemon(true);
    thread.start();
  }

  /** Only the side effects count: class loading, static tables and security providers. */
  @SuppressWarnings("ReturnValueIgnored")
  private static void run() {
    var unconnected = new PGSimpleDataSource();
    UUID.randomUUID();
    java.util.Calendar.getInstance();
    try {
      javax.crypto.Mac.getInstance("HmacSHA256");
    } catch (java.security.NoSuchAlgorithmException e) {
      // Connecting reports it, if it matters.
    }
    Jdbi.create(unconnected).getConfig().createCopy();
    Units.number(0);
  }
}
