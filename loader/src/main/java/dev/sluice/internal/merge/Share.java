package dev.sluice.internal.merge;

import java.util.function.BooleanSupplier;

/**
 * What is known of the keys in one session's stage.
 *
 * @param condition holds for every row "t" of the table whose key would go to this stage
 * @param distinct says, once all rows are staged, whether it is known that no key comes twice
 */
public record Share(String condition, BooleanSupplier distinct) {
  public static final Share WHOLE = new Share("true", () -> false);
}
