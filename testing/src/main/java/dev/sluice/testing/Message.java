package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One message of PostgreSQL's protocol: a type byte, a length that counts itself, and a body. */
final class Message {
  private static final int LENGTH_BYTES = 4;
  private static final int SSL_REQUEST = 80877103;
  private static final int GSS_REQUEST = 80877104;

  private final byte[] bytes;

  private Message(byte[] bytes) {
    this.bytes = bytes;
  }

  static Message read(DataInputStream in) throws IOException {
    byte type = in.readByte();
    int length = in.readInt();
    byte[] bytes = new byte[1 + length];
    ByteBuffer.wrap(bytes).put(type).putInt(length);
    in.readFully(bytes, 1 + LENGTH_BYTES, length - LENGTH_BYTES);
    return new Message(bytes);
  }

  /** Reads one of the messages that open a connection, which have no type byte. */
  static Message readOpening(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] bytes = new byte[length];
    ByteBuffer.wrap(bytes).putInt(length);
    in.readFully(bytes, LENGTH_BYTES, length - LENGTH_BYTES);
    return new Message(bytes);
  }

  byte[] bytes() {
    return bytes;
  }

  char type() {
    return (char) bytes[0];
  }

  boolean asksForEncryption() {
    int code = ByteBuffer.wrap(bytes).getInt(LENGTH_BYTES);
    return code == SSL_REQUEST || code == GSS_REQUEST;
  }

  /** One of the NUL-terminated strings that the body starts with, counted from 0. */
  String string(int index) {
    int start = 1 + LENGTH_BYTES;
    for (int skipped = 0; skipped < index; skipped++) {
      start = endOfString(start) + 1;
    }
    return new String(bytes, start, endOfString(start) - start, ISO_8859_1);
  }

  private int endOfString(int start) {
    int end = start;
    while (bytes[end] != 0) {
      end++;
    }
    return end;
  }
}
