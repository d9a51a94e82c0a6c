package dev.sluice.connect;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Settings as they are gathered from a connection string, a service and the environment.
 *
 * <p>Messages about them quote no value, since a badly quoted password can end up in any of them.
 */
final class Parameters {
  private final Map<Keyword, String> values = new EnumMap<>(Keyword.class);
  private final Map<String, String> driverProperties = new HashMap<>();
  private boolean followsPassword;

  void set(Keyword keyword, String value) {
    values.put(keyword, value);
  }

  void set(String name, String value) {
    if (name.equals("requiressl")) { // What came before sslmode.
      set(Keyword.SSLMODE.toString(), value.startsWith("1") ? "require" : "prefer");
      return;
    }
    Keyword keyword = Keyword.named(name);
    if (keyword == null) {
      throw new IllegalArgumentException(
          followsPassword || !name.matches("\\w+")
              ? "The connection settings have an unknown keyword. Is a password badly quoted?"
              : "The connection settings have an unknown keyword: " + name + ".");
    }
    followsPassword = keyword == Keyword.PASSWORD || keyword == Keyword.SSLPASSWORD;
    set(keyword, value);
  }

  /** Keeps a JDBC URL's parameter that libpq has no keyword for. */
  void setDriverProperty(String name, String value) {
    driverProperties.put(name, value);
  }

  void fillGapsFrom(Parameters weaker) {
    weaker.values.forEach(values::putIfAbsent);
  }

  /** As in libpq, an empty value hides weaker sources and then stands for the default. */
  @Nullable String get(Keyword keyword) {
    String value = values.get(keyword);
    return value == null || value.isEmpty() ? null : value;
  }

  String get(Keyword keyword, String fallback) {
    String value = get(keyword);
    return value == null ? fallback : value;
  }

  List<String> list(Keyword keyword) {
    String value = get(keyword);
    return value == null ? List.of() : List.of(value.split(",", -1));
  }

  /** The value, which must be one of the choices. */
  String choice(Keyword keyword, String fallback, String... choices) {
    String value = get(keyword, fallback);
    if (!List.of(choices).contains(value)) {
      throw new IllegalArgumentException(
          keyword + " must be one of: " + String.join(", ", choices) + ".");
    }
    return value;
  }

  Map<String, String> driverProperties() {
    return Map.copyOf(driverProperties);
  }
}
