package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;

/** Text types, whose binary form is the text itself. */
public final class TextEncoder extends Encoder {
  /** Sends any text as it is. It also frames the values that the server is to parse. */
  public static final Encoder VERBATIM = new TextEncoder(Integer.MAX_VALUE);

  private final int mostCharacters;

  TextEncoder(int mostCharacters) {
    this.mostCharacters = mostCharacters;
  }

  public int mostCharacters() {
    return mostCharacters;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    out.putPaddedField(bytes, from, to);
    return to - from <= mostCharacters || characters(bytes, from, to) <= mostCharacters;
  }

  static int characters(byte[] bytes, int from, int to) {
    int characters = 0;
    for (int at = from; at < to; at++) {
      characters += (bytes[at] & 0xC0) == 0x80 ? 0 : 1;
    }
    return characters;
  }
}
