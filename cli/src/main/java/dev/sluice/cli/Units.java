package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.options.Mode;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads and prints amounts as people write them. */
final class Units {
  private static final Pattern AMOUNT =
      Pattern.compile("(-?[\\d_]+(?:,\\d{3})*(?:\\.\\d+)?) ?([a-z]*)");

  private Units() {}

  private static double amount(String text, Map<String, Double> units, String example) {
    Matcher parts = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    Double unit =
        parts.matches() && parts.group(1).matches(".*\\d.*") ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw new TypeConversionException(
          "expected something like " + example + ", not '" + text + "'");
    }
    return Double.parseDouble(parts.group(1).replaceAll("[,_]", "")) * unit;
  }

  private static long whole(double amount, String text) {
    if (amount != Math.rint(amount)) {
      throw new TypeConversionException("expected a whole number, not '" + text + "'");
    }
    return (long) amount;
  }

  static double count(String text) {
    return amount(text, Map.of("", 1.0, "k", 1e3, "m", 1e6, "rows", 1.0), "5000 or 50k");
  }

  static long bytes(String text) {
    Map<String, Double> units = new HashMap<>(Map.of("", 1.0, "b", 1.0));
    for (int power = 1; power <= 3; power++) {
      for (String suffix : List.of("", "b", "ib")) {
        units.put("kmg".charAt(power - 1) + suffix, Math.pow(1024, power));
      }
    }
    return (long) amount(text, units, "512KB or 4MB");
  }

  static final class Count implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return whole(count(text), text);
    }
  }

  static final class Allowance implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return text.equalsIgnoreCase("unlimited")
          ? Loader.UNLIMITED
          : whole(amount(text, Map.of("", 1.0, "k", 1e3, "m", 1e6), "100 or unlimited"), text);
    }
  }

  static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return bytes(text);
    }
  }

  static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      Map<String, Double> units =
          Map.of("", 1e9, "ms", 1e6, "s", 1e9, "m", 60e9, "min", 60e9, "h", 3600e9);
      return Duration.ofNanos((long) amount(text, units, "500ms, 10s or 5m"));
    }
  }

  static final class Symbol implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
        return '\t';
      } else if (text.length() != 1) {
        throw new TypeConversionException("expected one character, or tab, not '" + text + "'");
      }
      return text.charAt(0);
    }
  }

  static final class Encoding implements ITypeConverter<Charset> {
    @Override
    public Charset convert(String text) {
      try {
        // WIN1252 is PostgreSQL's own name for it.
        return Charset.forName(text.replaceFirst("(?i)^win(\\d+)$", "windows-$1"));
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(
            "'" + text + "' is not a known encoding; try windows-1252, latin1 or utf-16le");
      }
    }
  }

  static final class TableMode implements ITypeConverter<Mode>, Iterable<String> {
    private static String spelling(Mode mode) {
      return mode.name().replace('_', '-').toLowerCase(Locale.ROOT);
    }

    /** Lists the values for shell completion. */
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(Mode.values()).map(TableMode::spelling).iterator();
    }

    @Override
    public Mode convert(String text) {
      return Arrays.stream(Mode.values())
          .filter(mode -> spelling(mode).equalsIgnoreCase(text))
          .findFirst()
          .orElseThrow(() ->
              new TypeConversionException(
                  "expected append, replace, upsert, skip-existing or sync, not '" + text + "'"));
    }
  }

  static String number(double value) {
    return String.format(Locale.ROOT, "%,.0f", value);
  }

  static String rows(long count) {
    return number((double) count) + (count == 1 ? " row" : " rows");
  }

  static String tables(int count) {
    return number(count) + (count == 1 ? " table" : " tables");
  }

  static String brief(double value) {
    return value >= 1e6
        ? decimal(value / 1e6) + "M"
        : value >= 1e4 ? number(value / 1e3) + "k" : number(value);
  }

  static String size(double bytes) {
    return bytes >= 1 << 30
        ? decimal(bytes / (1 << 30)) + " GB"
        : bytes >= 1 << 20 ? decimal(bytes / (1 << 20)) + " MB" : decimal(bytes / 1024) + " KB";
  }

  static String time(Duration time) {
    long seconds = time.toSeconds();
    if (seconds < 60) {
      return String.format(Locale.ROOT, seconds < 1 ? "%.2f s" : "%.1f s", seconds(time));
    }
    return seconds < 3600
        ? seconds / 60 + " min " + seconds % 60 + " s"
        : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
  }

  static double seconds(Duration time) {
    return (double) time.toNanos() / 1e9;
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, value >= 100 ? "%.0f" : "%.1f", value);
  }
}
