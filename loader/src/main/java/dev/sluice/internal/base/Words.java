package dev.sluice.internal.base;

import java.util.Locale;

/** Small pieces of messages. */
public final class Words {
  private static final int LONGEST_VALUE = 80;

  private Words() {}

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String place(String file, long line) {
    return file + ", line " + count(line);
  }

  public static String quoted(String value) {
    return '"' + shortened(value, LONGEST_VALUE).replace("\n", "\\n") + '"';
  }

  public static String shortened(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most)) + "...";
  }

  public static String sentence(String text) {
    return text.isEmpty() || text.endsWith(".") || text.endsWith("?") ? text : text + ".";
  }
}
