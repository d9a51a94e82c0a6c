package dev.sluice.connect;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code options} setting, with the time zone and the date style taken out. PgBouncer may
 * refuse them there, and the driver hangs up on a date style that is not ISO.
 */
final class SessionOptions {
  private static final Pattern WORD = Pattern.compile("(?:\\\\.|\\S)++");
  private static final Pattern HIDDEN_SETTING =
      Pattern.compile("(?:-c ?|--)(timezone|datestyle)=(.*)", Pattern.CASE_INSENSITIVE);
  private static final Pattern DATE_ORDER =
      Pattern.compile("\\b(ymd|dmy|mdy|us|(non)?euro\\w*)\\b", Pattern.CASE_INSENSITIVE);

  private final List<String> forServer = new ArrayList<>();
  private @Nullable String timeZone;
  private @Nullable String dateStyle;

  SessionOptions(String options, Environment environment) {
    List<String> words = WORD.matcher(options).results().map(MatchResult::group).toList();
    for (int i = 0; i < words.size(); i++) {
      String option = words.get(i);
      if (option.equals("-c") && i + 1 < words.size()) {
        option += " " + words.get(++i);
      }
      Matcher hidden = HIDDEN_SETTING.matcher(option);
      if (hidden.matches()) {
        set(hidden.group(1), hidden.group(2).replaceAll("\\\\(.)", "$1"));
      } else {
        forServer.add(option);
      }
    }
    // The server applies libpq's variables after the options.
    set("timezone", environment.get("PGTZ"));
    set("datestyle", environment.get("PGDATESTYLE"));
  }

  String forServer() {
    return String.join(" ", forServer);
  }

  @Nullable String timeZone() {
    return timeZone;
  }

  @Nullable String dateStyle() {
    return dateStyle;
  }

  private void set(String setting, @Nullable String value) {
    if (value == null || value.equalsIgnoreCase("default")) {
      return;
    }
    if (setting.equalsIgnoreCase("timezone")) {
      timeZone = value;
    } else {
      dateStyle = dateStyle == null ? value : keepingOrder(dateStyle, value);
    }
  }

  /** A date style that names no order leaves the order as it was. */
  private static String keepingOrder(String earlier, String later) {
    String order = orderOf(earlier);
    return order == null || orderOf(later) != null ? later : later + ", " + order;
  }

  private static @Nullable String orderOf(String style) {
    Matcher order = DATE_ORDER.matcher(style);
    if (order.find()) {
      return order.group();
    }
    return style.toLowerCase(Locale.ROOT).contains("german") ? "DMY" : null;
  }
}
