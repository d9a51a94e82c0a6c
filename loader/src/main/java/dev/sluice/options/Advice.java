package dev.sluice.options;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** A setting that a message names, with the value that it suggests. */
public final class Advice implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Setting setting;
  private final List<String> values;
  private final List<String> placeholders;

  /** Creates advice. Only the loader does. A placeholder, such as N, stands for a further value. */
  public Advice(Setting setting, List<String> values, List<String> placeholders) {
    this.setting = setting;
    this.values = List.copyOf(values);
    this.placeholders = List.copyOf(placeholders);
  }

  /** Returns the setting. */
  public Setting setting() {
    return setting;
  }

  /**
   * Returns the arguments for the setting's method, unquoted, as far as the loader knows them. A
   * constant is spelled as on the command line, as in {@code skip-existing}.
   */
  public List<String> values() {
    return values;
  }

  String asFlag() {
    if (values.isEmpty() && placeholders.isEmpty()) {
      return setting.flag();
    }
    if (setting == Setting.NULLS && placeholders.isEmpty()) {
      return values.stream().map(this::withValue).collect(joining(" "));
    }
    return withValue(Stream.concat(values.stream(), placeholders.stream()).collect(joining("=")));
  }

  /** A whole flag must be safe to paste into a shell, and its value must not pass for a flag. */
  private String withValue(String value) {
    return setting.flag() + (value.matches("(?s)-[-a-zA-Z].*") ? "=" : " ") + inShell(value);
  }

  private static String inShell(String value) {
    if (value.matches("[\\w/.,:+@%-][\\w/.=,:+@%-]*")) {
      return value;
    }
    // In double quotes, an interactive shell would expand "!".
    return value.contains("'") && !value.matches("(?s).*[!\"].*")
        ? '"' + value.replaceAll("[$`\\\\]", "\\\\$0") + '"'
        : "'" + value.replace("'", "'\\''") + "'";
  }

  String asCall() {
    boolean lists = setting == Setting.COLUMNS || setting == Setting.KEY;
    Stream<String> given =
        lists ? values.stream().flatMap(value -> Stream.of(value.split(",", -1))) : values.stream();
    boolean halfAPair =
        (setting == Setting.SET || setting == Setting.TYPE)
            && values.size() == 1
            && placeholders.isEmpty();
    String arguments =
        setting.operand.contains("%")
            ? Stream.concat(given.map(this::inJava), placeholders.stream()).collect(joining(", "))
            : setting.operand;
    return setting.method + "(" + arguments + (halfAPair ? ", ...)" : ")");
  }

  private String inJava(String value) {
    String text =
        setting.operand.endsWith("%S")
            ? value.replace('-', '_')
            : value
                .replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("\n", "\\n")
                .replace("\r", "\\r");
    return String.format(Locale.ROOT, setting.operand, text);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Advice that && setting == that.setting && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return Objects.hash(setting, values);
  }

  /** Returns the call that follows the advice, such as {@code Source.nulls("n/a")}. */
  @Override
  public String toString() {
    return asCall();
  }
}
