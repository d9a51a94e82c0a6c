package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.embedded.EmbeddedPostgres;
import dev.sluice.options.OptionException;
import dev.sluice.options.Wording;
import dev.sluice.report.FailureKind;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The server of one command: a pool of connections to it, and the embedded server if there is one.
 */
final class Server implements AutoCloseable {
  /** Workers take at most 256; the rest are for watching, and for settling a lost commit. */
  private static final int MOST_CONNECTIONS = 260;

  private final @Nullable EmbeddedPostgres embedded;
  private final ConnectionSettings settings;
  private final ConnectionPool pool;

  private Server(@Nullable EmbeddedPostgres embedded, ConnectionSettings settings) {
    this.embedded = embedded;
    this.settings = settings;
    try {
      pool = ConnectionPool.open(settings, MOST_CONNECTIONS);
    } catch (SQLException e) {
      String reason =
          e.getCause() instanceof IOException cause ? " (" + cause.getMessage() + ")" : "";
      throw new CommandFailure.BeforeLoad(
          FailureKind.CONNECTION,
          "Cannot connect to "
              + settings
              + ": "
              + e.getMessage()
              + reason
              + ("\nNothing was loaded. " + wayOut(e)).stripTrailing(),
          e);
    }
  }

  /** Another address helps only if no server answered at this one. */
  private static String wayOut(SQLException e) {
    return switch (String.valueOf(e.getSQLState())) {
      case "28P01" ->
          "Check the user and the password, which comes from --db, PGPASSWORD or ~/.pgpass.";
      case "3D000" -> "Create the database, or name another with --db or PGDATABASE.";
      case "53300", "57P03" -> "Try again later.";
      default ->
          e.getCause() instanceof IOException cause && !(cause instanceof SSLException)
              ? "Name the server with --db or the PG* variables."
              : "";
    };
  }

  static Server open(ServerFlags flags, Interruption interruption) {
    Path folder = flags.embedded.value();
    if (folder == null) {
      return new Server(null, resolve(flags.db.value(), System.getenv()));
    } else if (flags.db.isGiven()) {
      throw new OptionException("--db and --embedded name two different servers; give one.");
    }
    interruption.beginWork();
    EmbeddedPostgres embedded;
    try {
      Optional<String> served = EmbeddedPostgres.servedIn(folder);
      if (served.isPresent()) {
        return new Server(null, resolveEmbedded(served.get()));
      }
      embedded = EmbeddedPostgres.start(folder);
    } catch (IOException e) {
      throw new CommandFailure.BeforeLoad(
          FailureKind.CONNECTION, String.valueOf(e.getMessage()), e);
    }
    try {
      return new Server(embedded, resolveEmbedded(embedded.uri()));
    } catch (RuntimeException e) {
      embedded.close();
      throw e;
    }
  }

  private static ConnectionSettings resolveEmbedded(String uri) {
    // The other variables are about some other server.
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.keySet().retainAll(Set.of("PGTZ", "PGDATESTYLE"));
    return resolve(uri, environment);
  }

  private static ConnectionSettings resolve(@Nullable String db, Map<String, String> environment) {
    try {
      return ConnectionSettings.resolve(db, environment);
    } catch (IllegalArgumentException e) {
      throw new OptionException(String.valueOf(e.getMessage()));
    }
  }

  Loader loader() {
    return Loader.using(pool.dataSource()).environmentOf(settings).wording(Wording.FLAGS);
  }

  @Override
  public void close() {
    pool.close();
    if (embedded != null) {
      embedded.close();
    }
  }
}
