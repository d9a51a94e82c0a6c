package dev.sluice.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * A loopback TCP proxy that breaks a connection at a chosen step of PostgreSQL's protocol. It
 * declines TLS, so that it can read the messages.
 */
public final class FaultProxy implements AutoCloseable {
  /** Where a fault strikes. */
  public enum Step {
    /** A CopyData message from the client is withheld. */
    MID_COPY,
    /** A statement that starts with COMMIT is withheld. */
    BEFORE_COMMIT,
    /** A COMMIT reaches the server and completes, and its reply is withheld. */
    AFTER_COMMIT
  }

  /** What a fault does to the connection that it strikes. */
  public enum Action {
    /** Closes both sides. */
    CUT,
    /**
     * Passes nothing more, not even a close, until the proxy is closed. The server's session lives
     * on with its locks, as behind a dead network.
     */
    STALL
  }

  private final Faults faults = new Faults();
  private final List<ProxiedConnection> connections = new ArrayList<>();
  private final Duration oneWayDelay;
  private final ServerSocket listener;
  private List<InetSocketAddress> servers;
  private int admitted;
  private boolean stalled;
  private boolean refusing;

  public FaultProxy(TestDatabase database) throws IOException {
    this(database, Duration.ZERO);
  }

  /** Adds latency to every round trip, while up to 4 MB may be in flight each way. */
  public FaultProxy(TestDatabase database, Duration roundTripDelay) throws IOException {
    this(new InetSocketAddress(database.host(), database.port()), roundTripDelay);
  }

  /** The same, in front of any server. */
  public FaultProxy(InetSocketAddress server, Duration roundTripDelay) throws IOException {
    servers = List.of(server);
    oneWayDelay = roundTripDelay.dividedBy(2);
    listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    Daemons.start("fault-proxy", this::acceptClients);
  }

  /** The loopback port, for {@link TestDatabase#dataSourceVia} or {@link TestDatabase#uriVia}. */
  public int port() {
    return listener.getLocalPort();
  }

  /**
   * Arms a fault that fires once.
   *
   * @param occurrence counted from 1, from this call on, over all connections
   * @return a latch that opens when the action has been carried out
   */
  public CountDownLatch arm(Step step, int occurrence, Action action) {
    return faults.at(step).arm(occurrence, () -> {}, action);
  }

  /**
   * Arms a fault that holds the connection, runs {@code beforeCut} and then cuts. If {@code
   * beforeCut} throws, so does {@link #close}.
   */
  public CountDownLatch arm(Step step, int occurrence, Runnable beforeCut) {
    return faults.at(step).arm(occurrence, beforeCut, Action.CUT);
  }

  /**
   * Arms a fault for a statement that follows the end of a COPY, as all of a load's commit does.
   * The statement is withheld, {@code beforeCut} runs, and the connection is cut.
   *
   * @param occurrence counted from 1, from the first end of a COPY on, over all connections
   */
  public CountDownLatch armAfterCopy(int occurrence, Runnable beforeCut) {
    return faults.statementsAfterCopy.arm(occurrence, beforeCut, Action.CUT);
  }

  /** Holds a COMMIT back while {@code action} runs, and then lets it pass. */
  public void pauseBeforeCommit(int occurrence, Runnable action) {
    faults.pausedCommits.arm(occurrence, action, Action.STALL);
  }

  /** Holds each COPY back until this many have begun, so that one connection cannot take all. */
  public void holdCopiesUntil(int count) {
    faults.copiesAwaited = new CountDownLatch(count);
  }

  /** How often the step has been taken, over all connections. */
  public long count(Step step) {
    return faults.at(step).taken();
  }

  /** How many statements have followed the first end of a COPY, over all connections. */
  public long statementsAfterCopy() {
    return faults.statementsAfterCopy.taken();
  }

  /** Does what the client's death would: nothing more passes, now or on a later connection. */
  public synchronized void cutEverything() {
    refusing = true;
    connections.forEach(ProxiedConnection::stall);
    connections.forEach(ProxiedConnection::cut);
  }

  /**
   * Sends later connections to these servers in turn, as an address does after a failover, or a
   * balancer in front of several.
   */
  public synchronized void redirectTo(InetSocketAddress... others) {
    servers = List.of(others);
    admitted = 0;
  }

  /** Stalls every connection, and accepts later ones without ever answering. */
  public synchronized void stallEverything() {
    stalled = true;
    connections.forEach(ProxiedConnection::stall);
  }

  @Override
  public synchronized void close() throws IOException {
    listener.close();
    connections.forEach(ProxiedConnection::cut);
    faults.throwIfAnActionFailed();
  }

  private void acceptClients() throws IOException {
    while (true) {
      admit(listener.accept());
    }
  }

  private synchronized void admit(Socket client) {
    var connection = new ProxiedConnection(client, faults, oneWayDelay);
    connections.removeIf(ProxiedConnection::isCut);
    connections.add(connection);
    if (listener.isClosed() || refusing) {
      connection.cut();
    } else if (!stalled) {
      connection.relayTo(servers.get(admitted++ % servers.size()));
    }
  }
}
