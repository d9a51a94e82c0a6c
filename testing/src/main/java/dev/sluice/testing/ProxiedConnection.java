package dev.sluice.testing;

import dev.sluice.testing.FaultProxy.Step;
import dev.sluice.testing.Faults.Fault;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Relays one client's messages and their replies, and watches for the steps that faults name. */
final class ProxiedConnection {
  private static final Pattern COMMIT = Pattern.compile("\\s*COMMIT\\b", Pattern.CASE_INSENSITIVE);

  private final Socket client;
  private final Socket server = new Socket();
  private final Faults faults;
  private final Link toServer;
  private final Link toClient;
  private final List<Thread> couriers = new CopyOnWriteArrayList<>();
  private final Map<String, Boolean> preparedIsCommit = new HashMap<>();
  private volatile @Nullable Fault dueAfterCommit;
  private volatile boolean stalled;

  ProxiedConnection(Socket client, Faults faults, Duration oneWayDelay) {
    this.client = client;
    this.faults = faults;
    toServer = new Link(server, oneWayDelay);
    toClient = new Link(client, oneWayDelay);
  }

  void relayTo(InetSocketAddress address) {
    couriers.add(Daemons.start("fault-proxy-to-server", toServer::deliver));
    couriers.add(Daemons.start("fault-proxy-to-client", toClient::deliver));
    try {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      server.connect(address);
      Daemons.start("fault-proxy-requests", this::relayRequests);
      Daemons.start("fault-proxy-replies", this::relayReplies);
    } catch (IOException serverIsDown) {
      cut();
    }
  }

  void stall() {
    stalled = true;
  }

  void cut() {
    couriers.forEach(Thread::interrupt);
    try (client) {
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isCut() {
    return client.isClosed();
  }

  private void relayRequests() throws IOException, InterruptedException {
    try {
      DataInputStream in = input(client);
      Message message = Message.readOpening(in);
      while (message.asksForEncryption() && !stalled) {
        toClient.send(new byte[] {'N'});
        message = Message.readOpening(in);
      }
      while (!stalled) {
        toServer.send(message.bytes());
        message = Message.read(in);
        if (!stalled) {
          fireFaultDueAt(message);
        }
      }
    } finally {
      if (!stalled) {
        toServer.finish(server::shutdownOutput);
      }
    }
  }

  private void relayReplies() throws IOException, InterruptedException {
    try {
      DataInputStream in = input(server);
      for (Message reply = Message.read(in); !stalled; reply = Message.read(in)) {
        Fault fault = dueAfterCommit;
        if (fault == null) {
          toClient.send(reply.bytes());
        } else if (reply.type() == 'Z') { // ReadyForQuery: the commit is over.
          faults.fire(fault, this);
        }
      }
    } finally {
      if (!stalled) {
        toClient.finish(this::cut);
      }
    }
  }

  private void fireFaultDueAt(Message request) throws InterruptedException {
    Fault fault = null;
    if (request.type() == 'd') {
      fault = faults.at(Step.MID_COPY).take();
    } else if (request.type() == 'c') {
      faults.copyEnded = true;
    } else if (request.type() == 'Q' && request.string(0).startsWith("COPY")) {
      faults.awaitOtherCopies();
    } else if (runsCommit(request)) {
      faults.pauseIfDueAtCommit();
      fault = faults.at(Step.BEFORE_COMMIT).take();
      if (fault == null) {
        dueAfterCommit = faults.at(Step.AFTER_COMMIT).take();
      }
    }
    boolean runsStatement = request.type() == 'Q' || request.type() == 'E';
    if (fault == null && runsStatement && faults.copyEnded) {
      fault = faults.statementsAfterCopy.take();
    }
    if (fault != null) {
      faults.fire(fault, this);
    }
  }

  /** A prepared COMMIT counts at Bind, because the driver may parse it once and run it often. */
  private boolean runsCommit(Message request) {
    return switch (request.type()) {
      case 'Q' -> isCommit(request.string(0));
      case 'B' -> preparedIsCommit.getOrDefault(request.string(1), false);
      case 'P' -> {
        preparedIsCommit.put(request.string(0), isCommit(request.string(1)));
        yield false;
      }
      default -> false;
    };
  }

  private static boolean isCommit(String sql) {
    return COMMIT.matcher(sql).lookingAt();
  }

  private static DataInputStream input(Socket socket) throws IOException {
    return new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
  }
}
