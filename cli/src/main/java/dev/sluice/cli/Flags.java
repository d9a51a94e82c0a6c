package dev.sluice.cli;

import dev.sluice.options.OptionException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Helps the groups of flags to apply what was given. */
final class Flags {
  private Flags() {}

  /** Applies a setting if its flag was given. */
  static <T, V> T given(T settings, @Nullable V value, BiFunction<T, V, T> setting) {
    return value == null ? settings : setting.apply(settings, value);
  }

  /** Splits NAME=VALUE at the first sign, or at the last where the name may hold one. */
  static String[] pair(String flag, String text, boolean atLast) {
    int sign = atLast ? text.lastIndexOf('=') : text.indexOf('=');
    if (sign < 0 || sign == text.length() - 1) {
      throw new OptionException(flag + " needs a name, then =, then a value, not '" + text + "'.");
    }
    return new String[] {text.substring(0, sign).strip(), text.substring(sign + 1)};
  }
}
