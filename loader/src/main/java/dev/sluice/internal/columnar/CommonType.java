package dev.sluice.internal.columnar;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the SQL type that keeps the values of two others. */
final class CommonType {
  private static final String NUMERIC = "numeric";
  private static final String ARRAY = "[]";
  private static final List<String> INTEGERS = List.of("smallint", "integer", "bigint");
  private static final List<Integer> INTEGER_DIGITS = List.of(5, 10, 19);
  private static final Set<String> FLOATS = Set.of("real", "double precision");
  private static final Set<String> FIT_A_DOUBLE =
      Set.of("smallint", "integer", "real", "double precision");
  private static final Set<String> FIT_A_TIMESTAMP = Set.of("date", "timestamp");
  private static final Pattern DECIMAL = Pattern.compile("numeric\\((\\d+),(\\d+)\\)");

  private record Digits(int whole, int decimals) {}

  private CommonType() {}

  static Optional<String> of(String one, String other) {
    List<String> both = List.of(one, other);
    if (one.equals(other)) {
      return Optional.of(one);
    } else if (one.endsWith(ARRAY) && other.endsWith(ARRAY)) {
      return of(one.replace(ARRAY, ""), other.replace(ARRAY, "")).map(type -> type + ARRAY);
    } else if (INTEGERS.containsAll(both)) {
      return Optional.of(INTEGERS.get(Math.max(INTEGERS.indexOf(one), INTEGERS.indexOf(other))));
    } else if (FIT_A_DOUBLE.containsAll(both)) {
      return Optional.of("double precision");
    } else if (FIT_A_TIMESTAMP.containsAll(both)) {
      return Optional.of("timestamp");
    } else if (!isNumber(one) || !isNumber(other)) {
      return Optional.empty();
    }
    return digitsOf(one)
        .flatMap(first -> digitsOf(other).map(second -> covering(first, second)))
        .or(() -> Optional.of(NUMERIC));
  }

  private static boolean isNumber(String type) {
    return INTEGERS.contains(type)
        || FLOATS.contains(type)
        || (type.startsWith(NUMERIC) && !type.endsWith(ARRAY));
  }

  private static Optional<Digits> digitsOf(String type) {
    Matcher decimal = DECIMAL.matcher(type);
    if (decimal.matches()) {
      int scale = Integer.parseInt(decimal.group(2));
      return Optional.of(new Digits(Integer.parseInt(decimal.group(1)) - scale, scale));
    }
    return INTEGERS.contains(type)
        ? Optional.of(new Digits(INTEGER_DIGITS.get(INTEGERS.indexOf(type)), 0))
        : Optional.empty();
  }

  private static String covering(Digits one, Digits other) {
    int decimals = Math.max(one.decimals(), other.decimals());
    return NUMERIC + "(" + (Math.max(one.whole(), other.whole()) + decimals) + "," + decimals + ")";
  }
}
