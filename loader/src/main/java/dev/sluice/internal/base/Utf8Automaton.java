package dev.sluice.internal.base;

/**
 * Recognises UTF-8 that holds no NUL, with no branch for each byte. A state is a position in a long
 * that holds a byte's next state for every state, so a step is one shift.
 */
final class Utf8Automaton {
  private static final int STATE_BITS = 6;
  private static final int STATE_MASK = (1 << STATE_BITS) - 1;

  // State 0 is that of an error: every step that is not listed leads there, and none leads out.
  private static final int BETWEEN = STATE_BITS;
  private static final int ONE_LEFT = 2 * STATE_BITS;
  private static final int TWO_LEFT = 3 * STATE_BITS;
  private static final int THREE_LEFT = 4 * STATE_BITS;
  private static final int AFTER_E0 = 5 * STATE_BITS;
  private static final int AFTER_ED = 6 * STATE_BITS;
  private static final int AFTER_F0 = 7 * STATE_BITS;
  private static final int AFTER_F4 = 8 * STATE_BITS;

  private static final long[] STEPS = new long[256];

  static {
    allow(BETWEEN, 0x01, 0x7F, BETWEEN);
    allow(BETWEEN, 0xC2, 0xDF, ONE_LEFT);
    allow(BETWEEN, 0xE0, 0xE0, AFTER_E0);
    allow(BETWEEN, 0xE1, 0xEC, TWO_LEFT);
    allow(BETWEEN, 0xED, 0xED, AFTER_ED);
    allow(BETWEEN, 0xEE, 0xEF, TWO_LEFT);
    allow(BETWEEN, 0xF0, 0xF0, AFTER_F0);
    allow(BETWEEN, 0xF1, 0xF3, THREE_LEFT);
    allow(BETWEEN, 0xF4, 0xF4, AFTER_F4);
    allow(ONE_LEFT, 0x80, 0xBF, BETWEEN);
    allow(TWO_LEFT, 0x80, 0xBF, ONE_LEFT);
    allow(THREE_LEFT, 0x80, 0xBF, TWO_LEFT);
    // These rule out overlong forms, surrogates, and what lies past U+10FFFF.
    allow(AFTER_E0, 0xA0, 0xBF, ONE_LEFT);
    allow(AFTER_ED, 0x80, 0x9F, ONE_LEFT);
    allow(AFTER_F0, 0x90, 0xBF, TWO_LEFT);
    allow(AFTER_F4, 0x80, 0x8F, TWO_LEFT);
  }

  private Utf8Automaton() {}

  private static void allow(int state, int lowest, int highest, int next) {
    for (int value = lowest; value <= highest; value++) {
      STEPS[value] |= (long) next << state;
    }
  }

  static boolean accepts(byte[] bytes, int from, int to) {
    long state = BETWEEN;
    for (int at = from; at < to; at++) {
      // A shift heeds only the lowest six bits of its count.
      state = STEPS[bytes[at] & 0xFF] >>> state;
    }
    return (state & STATE_MASK) == BETWEEN;
  }
}
