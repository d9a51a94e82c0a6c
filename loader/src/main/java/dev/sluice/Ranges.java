package dev.sluice;

import dev.sluice.internal.base.Words;
import dev.sluice.options.OptionException;
import java.time.Duration;

/** Refuses a number that is out of range, by the name of its setting. */
final class Ranges {
  private Ranges() {}

  static long check(String flag, long value, long least, long most) {
    if (value < least || value > most) {
      String bound =
          value < least ? "at least " + Words.count(least) : "at most " + Words.count(most);
      throw new OptionException(flag + " must be " + bound + ", not " + Words.count(value) + ".");
    }
    return value;
  }

  static Duration check(String flag, Duration value) {
    if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(Duration.ofDays(7)) > 0) {
      throw new OptionException(flag + " must be between a millisecond and a week.");
    }
    return value;
  }

  static double checkRate(double perSecond) {
    if (!(perSecond > 0) || Double.isInfinite(perSecond)) {
      throw new OptionException("--max-rate must be more than 0.");
    }
    return perSecond;
  }
}
