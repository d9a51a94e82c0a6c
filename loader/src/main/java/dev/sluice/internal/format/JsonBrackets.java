package dev.sluice.internal.format;

import dev.sluice.internal.base.Swar;

/** Finds the end of a JSON value by its brackets and quotes. The value may come in pieces. */
public final class JsonBrackets {
  static final int UNFINISHED = -1;

  private static final long LOWS = ~Swar.HIGHS;
  private static final long QUOTES = Swar.repeat('"');
  private static final long CASE = Swar.repeat(0x20);

  /** With the case bit set, the brackets and the backslash are 0x7B to 0x7D. */
  private static final long UP_TO_FIRST = Swar.repeat(0x80 - '{');

  private static final long PAST_LAST = Swar.repeat(0x7F - '}');

  private int depth;
  private boolean begun;
  private boolean quoted;
  private boolean escaped;

  /** Prepares for a value that begins with the next piece. */
  public void reset() {
    depth = 0;
    begun = false;
    quoted = false;
    escaped = false;
  }

  /** Returns the index after the value, or {@link #UNFINISHED}. */
  public int end(byte[] bytes, int from, int limit) {
    for (int at = from; at < limit; at++) {
      if (escaped) {
        escaped = false;
        continue;
      } else if (depth > 0) {
        at = nextBracket(bytes, at, limit);
        if (at == limit) {
          break;
        }
      }
      byte next = bytes[at];
      if (next == '"') {
        quoted = !quoted;
      } else if (quoted) {
        escaped = next == '\\';
      } else if (next == '{' || next == '[') {
        depth++;
      } else if (depth == 0 && begun && (next == ',' || next == ']' || next <= ' ')) {
        return at;
      } else if ((next == '}' || next == ']') && --depth <= 0) {
        return at + 1;
      }
      begun = true;
    }
    return UNFINISHED;
  }

  /** Passes over whole words that have no bracket or backslash, and keeps count of their quotes. */
  private int nextBracket(byte[] bytes, int from, int limit) {
    long quotes = 0;
    int at = from;
    for (; limit - at >= Long.BYTES; at += Long.BYTES) {
      long word = Swar.word(bytes, at);
      long folded = (word | CASE) & LOWS;
      long brackets = (folded + UP_TO_FIRST) & ~(folded + PAST_LAST) & ~word & Swar.HIGHS;
      long found = ~((((word & LOWS) ^ QUOTES) + LOWS) | word) & Swar.HIGHS;
      if (brackets != 0) {
        quotes ^= found & (Long.lowestOneBit(brackets) - 1);
        at += Long.numberOfTrailingZeros(brackets) >>> 3;
        break;
      }
      quotes ^= found;
    }
    quoted ^= (Long.bitCount(quotes) & 1) == 1;
    return at;
  }
}
