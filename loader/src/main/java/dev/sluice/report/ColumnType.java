package dev.sluice.report;

import java.util.Optional;

/** A column's type, with any domain resolved to the type beneath. */
public interface ColumnType {
  /** Returns it as SQL writes it, such as {@code numeric(10,2)}. */
  String sql();

  /** Returns it without its modifier, such as {@code numeric}. */
  String name();

  /** Returns the type of an array's elements. */
  Optional<ColumnType> element();

  /** Says whether it is json or jsonb. */
  boolean isJson();
}
