package dev.sluice.internal.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import org.jspecify.annotations.Nullable;

/** Finds the bytes that the server would refuse in any text. */
public final class Utf8 {
  /** Encoding would turn half of a surrogate pair into a question mark. */
  public static boolean canEncode(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && Character.isBmpCodePoint(text.codePointAt(at++))) {
        return false;
      }
    }
    return true;
  }

  /** Says whether the bytes are UTF-8, and none is NUL. */
  public static boolean isText(byte[] bytes, int from, int to) {
    return Swar.isPlainAscii(bytes, from, to) || Utf8Automaton.accepts(bytes, from, to);
  }

  /** Returns what is wrong with the bytes, or null if they are text. */
  public @Nullable RecordError check(byte[] bytes, int from, int to) {
    return isText(bytes, from, to) ? null : explain(bytes, from, to);
  }

  private static RecordError explain(byte[] bytes, int from, int to) {
    if (Swar.find(bytes, from, to, 0) < to) {
      return new RecordError(
          RecordError.BAD_BYTES,
          "",
          "the value holds a NUL byte, which PostgreSQL cannot store.",
          "");
    }
    ByteBuffer input = ByteBuffer.wrap(bytes, from, to - from);
    CharsetDecoder decoder = UTF_8.newDecoder();
    CharBuffer discarded = CharBuffer.allocate(1024);
    while (decoder.decode(input, discarded, true).isOverflow()) {
      discarded.clear();
    }
    return new RecordError(
        RecordError.BAD_BYTES,
        "",
        String.format("the byte 0x%02X is not valid UTF-8.", bytes[input.position()]),
        Message.of("Name the file's encoding, as in --encoding %s", "windows-1252"));
  }
}
