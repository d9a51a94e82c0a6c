package dev.sluice.excel;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Spells a stored number at the 15 digits that Excel shows. The further ones are binary noise. */
final class Numbers {
  private static final MathContext SHOWN = new MathContext(15, RoundingMode.HALF_UP);
  private static final int LONGEST = 400;

  /** Further from the point than this, digits are written with an exponent. */
  private static final int PLAIN_PLACES = 30;

  private Numbers() {}

  /** Returns null if the text is no number. */
  static @Nullable String spell(String stored) {
    if (isSpelledSo(stored)) {
      return stored;
    }
    BigDecimal exact = parse(stored);
    if (exact == null) {
      return null;
    }
    BigDecimal shown = exact.round(SHOWN).stripTrailingZeros();
    return Math.abs(shown.scale()) <= PLAIN_PLACES ? shown.toPlainString() : shown.toString();
  }

  /** Returns null unless the text is a number in about the range of a double. */
  private static @Nullable BigDecimal parse(String stored) {
    try {
      BigDecimal number = stored.length() > LONGEST ? null : new BigDecimal(stored.strip());
      return number == null || Math.abs((long) number.scale()) > LONGEST ? null : number;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** Says whether it is a short decimal with no zero to drop, as most are. */
  private static boolean isSpelledSo(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int end = text.length();
    int point = text.indexOf('.');
    int whole = (point < 0 ? end : point) - start;
    if (whole < 1 || end - start > SHOWN.getPrecision()) {
      return false;
    }
    for (int at = start; at < end; at++) {
      if (at != point && (text.charAt(at) < '0' || text.charAt(at) > '9')) {
        return false;
      }
    }
    boolean leadingZero = text.charAt(start) == '0' && (whole > 1 || text.equals("-0"));
    return !leadingZero && (point < 0 || text.charAt(end - 1) > '0');
  }
}
