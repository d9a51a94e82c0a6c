package dev.sluice.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.OptionSpec;

/** The flags under one heading of the help. A flag's names are separated by spaces. */
abstract class FlagGroup {
  /** Stands in for the value in --null=--, which the parser would take for the end of the flags. */
  private static final String TWO_DASHES = "\0--";

  private final String heading;
  private final List<OptionSpec> options = new ArrayList<>();

  FlagGroup(String heading) {
    this.heading = heading;
  }

  final String heading() {
    return heading;
  }

  final List<OptionSpec> options() {
    return options;
  }

  /** Changes how the help shows a flag, if it is in this group. Its {@link Flag} still reads it. */
  final void revise(String name, UnaryOperator<OptionSpec.Builder> change) {
    options.replaceAll(option ->
        option.longestName().equals(name) ? change.apply(option.toBuilder()).build() : option);
  }

  final Flag<Boolean> toggle(String names, String description) {
    return new Flag<>(add(named(names, description).type(boolean.class).initialValue(false)));
  }

  /** Adds a switch with a --no- form, which has no value unless one of the two is given. */
  final Flag<Boolean> negatable(String names, String description) {
    return new Flag<>(add(named(names, description).type(Boolean.class).negatable(true)));
  }

  /**
   * Adds a switch that may have a value, but only after an equals sign, so that a file can follow
   * it.
   */
  final Flag<String> refinable(String name, String label, String description) {
    return new Flag<>(
        add(
            named(name, description)
                .paramLabel(label)
                .type(String.class)
                .arity("0..1")
                .fallbackValue("")
                .preprocessor((arguments, _, _, info) -> {
                  if (" ".equals(info.get("separator"))) {
                    arguments.push("");
                  }
                  return false;
                })));
  }

  final <V> Flag<V> value(String names, String label, Class<V> type, String description) {
    return new Flag<>(add(named(names, description).paramLabel(label).type(type)));
  }

  final <V> Flag<V> converted(
      String names, String label, ITypeConverter<V> converter, String description) {
    return new Flag<>(
        add(named(names, description).paramLabel(label).type(Object.class).converters(converter)));
  }

  final <V, C extends ITypeConverter<V> & Iterable<String>> Flag<V> chosen(
      String names, String label, C choices, String description) {
    return new Flag<>(
        add(
            named(names, description)
                .paramLabel(label)
                .type(Object.class)
                .converters(choices)
                .completionCandidates(choices)));
  }

  final Repeated repeatable(String names, String label, String description) {
    return new Repeated(
        add(
            named(names, description)
                .paramLabel(label)
                .type(String[].class)
                .converters(text -> text.equals(TWO_DASHES) ? "--" : text)
                .preprocessor((arguments, _, _, info) -> {
                  if ("=".equals(info.get("separator"))
                      && !arguments.isEmpty()
                      && arguments.peek().equals("--")) {
                    arguments.set(arguments.size() - 1, TWO_DASHES);
                  }
                  return false;
                })));
  }

  private static OptionSpec.Builder named(String names, String description) {
    return OptionSpec.builder(names.split(" ", -1)).description(description);
  }

  private OptionSpec add(OptionSpec.Builder builder) {
    OptionSpec option = builder.build();
    options.add(option);
    return option;
  }
}
