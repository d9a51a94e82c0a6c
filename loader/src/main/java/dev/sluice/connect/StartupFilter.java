package dev.sluice.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Takes TimeZone out of the start-up message, and passes all else on unchanged.
 *
 * <p>The driver always sends the JVM's zone, and has no setting against it. That hides the zone of
 * the server, the database and the role, and fails the login if the server does not know the name.
 */
final class StartupFilter extends OutputStream {
  /** A length and a code: the whole of a request for encryption, or the start of a message. */
  private static final int HEADER_BYTES = 8;

  private static final int PROTOCOL_MAJOR_VERSION = 3;

  private final OutputStream socket;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private boolean started;

  StartupFilter(OutputStream socket) {
    this.socket = socket;
  }

  @Override
  public void write(int b) throws IOException {
    (started ? socket : held).write(b);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    (started ? socket : held).write(bytes, offset, length);
  }

  /** Until the login, the driver flushes after each message. */
  @Override
  public void flush() throws IOException {
    if (!started && held.size() > 0) {
      byte[] message = held.toByteArray();
      held.reset();
      started = message.length > HEADER_BYTES;
      socket.write(started && isStartup(message) ? withoutTimeZone(message) : message);
    }
    socket.flush();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private static boolean isStartup(byte[] message) {
    ByteBuffer header = ByteBuffer.wrap(message);
    return header.getInt() == message.length && header.getShort() == PROTOCOL_MAJOR_VERSION;
  }

  private static byte[] withoutTimeZone(byte[] message) {
    String[] words =
        new String(message, HEADER_BYTES, message.length - HEADER_BYTES, ISO_8859_1)
            .split("\0", -1);
    var kept = new StringBuilder();
    for (int i = 0; !words[i].isEmpty(); i += 2) {
      if (!words[i].equals("TimeZone")) {
        kept.append(words[i]).append('\0').append(words[i + 1]).append('\0');
      }
    }
    byte[] body = kept.append('\0').toString().getBytes(ISO_8859_1);
    int length = HEADER_BYTES + body.length;
    return ByteBuffer.allocate(length).putInt(length).put(message, 4, 4).put(body).array();
  }
}
