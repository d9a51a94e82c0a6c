package dev.sluice;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.options.OptionException;
import dev.sluice.options.Setting;
import java.time.Duration;

/** Refuses a number that is out of range, by the name of its setting. */
final class Ranges {
  private Ranges() {}

  static long check(Setting setting, long value, long least, long most) {
    if (value < least || value > most) {
      String bound =
          value < least ? "at least " + Words.count(least) : "at most " + Words.count(most);
      throw new OptionException(
          Message.of("%s must be %s, not %s.", setting, bound, Words.count(value)));
    }
    return value;
  }

  static Duration check(Setting setting, Duration value) {
    if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(Duration.ofDays(7)) > 0) {
      throw new OptionException(
          Message.of("%s must be between a millisecond and a week.", setting));
    }
    return value;
  }

  static double checkRate(double perSecond) {
    if (!(perSecond > 0) || Double.isInfinite(perSecond)) {
      throw new OptionException(Message.of("--max-rate must be more than 0."));
    }
    return perSecond;
  }
}
