package dev.sluice.cli;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;

/** A flag with one value. */
final class Flag<V> {
  private final OptionSpec option;

  Flag(OptionSpec option) {
    this.option = option;
  }

  @Nullable V value() {
    return option.getValue();
  }

  /** A switch that is set to false counts as not given. */
  boolean isGiven() {
    V value = value();
    return value != null && !value.equals(false);
  }

  /** Applies a setting if the flag has a value. */
  <T> T apply(T settings, BiFunction<T, V, T> setting) {
    V value = value();
    return value == null ? settings : setting.apply(settings, value);
  }
}
