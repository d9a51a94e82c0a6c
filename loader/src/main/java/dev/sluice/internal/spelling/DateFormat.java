package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.input.ReadSettings;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A way of writing dates that no order of day, month and year describes, and that only the user can
 * name. Each thread has its own instance.
 */
public sealed interface DateFormat permits DatePattern, Epoch {
  /**
   * Appends the value in ISO 8601, or returns false if it has another shape. A value of the right
   * shape may still be no date, such as one in the month 13.
   */
  boolean rewrite(byte[] bytes, int from, int to, Bytes out);

  /** Returns the settings' format, or null if they give at most an order. */
  static @Nullable DateFormat of(ReadSettings settings) {
    String text = settings.dateFormat;
    if (text == null) {
      return null;
    }
    Epoch epoch = Epoch.named(text);
    return epoch != null ? epoch : new DatePattern(text);
  }

  /** Sets an order such as DMY, a unit such as epoch-ms, or a pattern. */
  static void set(String text, ReadSettings settings) {
    String name = text.toUpperCase(Locale.ROOT);
    Matcher words = Pattern.compile("(DAY|MONTH|YEAR)\\W+(DAY|MONTH)\\W+(DAY|YEAR)").matcher(name);
    String order = words.matches() ? words.replaceAll("$1 $2 $3").replaceAll("\\B\\w| ", "") : name;
    if (DateSpelling.ORDERS.contains(order)) {
      settings.dateOrder = order;
      settings.dateFormat = null;
    } else if (Epoch.named(text) != null) {
      settings.dateOrder = null;
      settings.dateFormat = text;
    } else {
      var pattern = new DatePattern(text);
      settings.dateOrder = pattern.order();
      settings.dateFormat = pattern.isUsual() ? null : text;
    }
  }
}
