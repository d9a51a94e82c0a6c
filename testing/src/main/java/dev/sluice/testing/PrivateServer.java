package dev.sluice.testing;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.sluice.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A server of one test's own, from the embedded server's programs: a primary that may be crashed
 * and reconfigured, or its physical standby. Its databases go with it, and need no closing.
 */
public final class PrivateServer implements AutoCloseable {
  private static final Set<PrivateServer> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> RUNNING.forEach(PrivateServer::close), "private-servers-stop"));
  }

  private final TemporaryFolder folder;
  private final EmbeddedPostgres server;
  private final Login superuser;

  private PrivateServer(TemporaryFolder folder, List<String> settings) throws IOException {
    this.folder = folder;
    Files.write(folder.path().resolve("data/postgresql.auto.conf"), settings, APPEND);
    server = EmbeddedPostgres.start(folder.path());
    superuser = Login.parse(server.uri());
    RUNNING.add(this);
  }

  /** Starts an empty primary. Each setting is a line of postgresql.conf. */
  public static PrivateServer start(String... settings) throws IOException {
    return new PrivateServer(ServerCopy.of(ServerTemplate.folder()), List.of(settings));
  }

  /** Starts a streaming standby of this server, and returns once it has caught up. */
  public PrivateServer startStandby() throws IOException, SQLException {
    configure("wal_keep_size", "1GB");
    TemporaryFolder copy = baseBackup();
    Files.createFile(copy.path().resolve("data/standby.signal"));
    var standby = new PrivateServer(copy, List.of("primary_conninfo = '" + conninfo() + "'"));
    standby.catchUpWith(this);
    return standby;
  }

  /** Has this standby follow the primary, and waits until it shows all that is committed there. */
  public void catchUpWith(PrivateServer primary) {
    configure("primary_conninfo", primary.conninfo());
    // The commit flushes the log up to its own record, whatever synchronous_commit was before.
    primary.superuser.run("SET synchronous_commit = on; COMMENT ON DATABASE postgres IS 'flushed'");
    String position = primary.superuser.run("SELECT pg_current_wal_flush_lsn()").get(0);
    superuser.await("pg_last_wal_replay_lsn() >= '" + position + "'");
  }

  /** Makes this standby lag: nothing that the primary does from now on reaches it. */
  public void stopReplication() {
    configure("primary_conninfo", "");
    superuser.await("NOT EXISTS (SELECT FROM pg_stat_wal_receiver)");
  }

  /** Makes this standby a primary on a new timeline, with what it has received. */
  public void promote() {
    superuser.run("SELECT pg_promote()");
    superuser.await("NOT pg_is_in_recovery()");
  }

  /** Stops without a checkpoint, and recovers on the same port. Unflushed commits are lost. */
  public void crashAndRestart() {
    server.crashAndRestart();
  }

  /** The loopback address, which outlasts a crash. */
  public InetSocketAddress address() {
    return new InetSocketAddress(superuser.host(), superuser.port());
  }

  /** Stops the server and deletes its files, as the end of the JVM would. May be repeated. */
  @Override
  public void close() {
    server.close();
    if (RUNNING.remove(this)) {
      folder.delete();
    }
  }

  Login superuser() {
    return superuser;
  }

  /** The embedded programs include no pg_basebackup. */
  private TemporaryFolder baseBackup() throws IOException, SQLException {
    try (Connection connection = superuser.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT pg_backup_start('standby', fast => true)");
      TemporaryFolder copy = ServerCopy.of(folder.path());
      try (ResultSet label = statement.executeQuery("SELECT labelfile FROM pg_backup_stop()")) {
        label.next();
        Files.writeString(copy.path().resolve("data/backup_label"), label.getString(1));
      }
      return copy;
    }
  }

  private String conninfo() {
    return "host=%s port=%s user=%s password=%s"
        .formatted(superuser.host(), superuser.port(), superuser.user(), superuser.password());
  }

  private void configure(String name, String value) {
    superuser.run("ALTER SYSTEM SET " + name + " = '" + value + "'");
    superuser.run("SELECT pg_reload_conf()");
  }
}
