package dev.sluice.internal.encode;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.mapping.SentField;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises the times that the server would read in a zone that this role cannot learn. */
public final class ZoneGuard {
  public static final Message WAY_OUT =
      Message.of(
          "Name the zone, as in --timezone %s, or set one for the role or database.",
          "Europe/Berlin");
  private static final Pattern HAS_DIGIT = Pattern.compile("\\d");
  private static final Pattern ZONED =
      Pattern.compile(
          "(?i)\\d:\\d\\d(\\.\\d+)?\\s*([ap]m\\s*)?([-+]\\d|z|(?![ap]m|bc|ad)[a-z]{3})");

  private ZoneGuard() {}

  public static boolean applies(SentField slot, WireFormat wire) {
    return !wire.zoneKnown() && slot.cast().matches(".*(with time zone|timestamptz|tstz).*");
  }

  /** Returns what is wrong with the value, or null. */
  public static @Nullable String problem(String value) {
    boolean needsZone = HAS_DIGIT.matcher(value).find() && !ZONED.matcher(value).find();
    return needsZone
        ? Words.quoted(value) + " has no time zone, and this role cannot read the server's."
        : null;
  }
}
