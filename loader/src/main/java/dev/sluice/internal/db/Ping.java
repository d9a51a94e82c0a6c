package dev.sluice.internal.db;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.net.Socket;
import java.net.SocketAddress;
import java.time.Duration;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks whether anyone is at the far end of a connection, with no need of a login or a session. */
record Ping(SocketFactory sockets, SocketAddress address) {
  private static final Logger LOG = LoggerFactory.getLogger(Ping.class);

  /** Its length, and its code. A server or a pooler answers it with one letter. */
  private static final byte[] SSL_REQUEST = {0, 0, 0, 8, 4, (byte) 210, 22, 47};

  /**
   * Returns the ping of the address that this connection uses, or null. The driver's API tells only
   * a host's name, which may have moved since, and means nothing for a Unix socket or a tunnel.
   */
  static @Nullable Ping of(PGConnection driver) {
    try {
      Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
      field.setAccessible(true);
      var stream = (PGStream) field.get(((BaseConnection) driver).getQueryExecutor());
      SocketAddress address = stream.getSocket().getRemoteSocketAddress();
      return address == null ? null : new Ping(stream.getSocketFactory(), address);
    } catch (ReflectiveOperationException | RuntimeException e) {
      LOG.debug("Could not find a connection's address", e);
      return null;
    }
  }

  boolean isAnswered(Duration patience) {
    int millis = (int) Math.max(1, patience.toMillis());
    try (Socket socket = sockets.createSocket()) {
      if (!socket.isConnected()) {
        socket.connect(address, millis);
      }
      socket.setSoTimeout(millis);
      OutputStream out = socket.getOutputStream();
      out.write(SSL_REQUEST);
      out.flush();
      return socket.getInputStream().read() >= 0;
    } catch (IOException | RuntimeException e) {
      LOG.debug("No answer from {}", address, e);
      return false;
    }
  }
}
