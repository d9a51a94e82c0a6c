package dev.sluice.parquet;

import java.util.List;
import java.util.Optional;

/** How a value is made of its columns' entries. */
sealed interface Shape {
  /** Returns its columns, which follow each other in the file. */
  List<Column> columns();

  /** Returns the definition level below which it is null. */
  int presentLevel();

  /** Returns the type of a new table's column, unless it is always null. */
  default Optional<String> sqlType() {
    return Optional.of("jsonb");
  }

  record Scalar(List<Column> columns, int presentLevel) implements Shape {
    @Override
    public Optional<String> sqlType() {
      return columns.getFirst().type().sql();
    }
  }

  record Struct(List<Column> columns, int presentLevel, List<String> names, List<Shape> members)
      implements Shape {}

  /**
   * A list. It is empty at its {@code presentLevel}, and has elements above that.
   *
   * @param depth the repetition level at which it gets another element
   */
  record Sequence(List<Column> columns, int presentLevel, int depth, Shape element)
      implements Shape {
    /** Lists of lists may be ragged, which an array cannot be. */
    @Override
    public Optional<String> sqlType() {
      return element instanceof Scalar
          ? element.sqlType().map(type -> type + "[]")
          : Shape.super.sqlType();
    }
  }

  /** A map, which is stored as a list of keys and values. */
  record Mapping(List<Column> columns, int presentLevel, Sequence entries) implements Shape {}
}
