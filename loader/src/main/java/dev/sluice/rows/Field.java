package dev.sluice.rows;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One value of each record: its name and, for a table that is created, its SQL type. */
public final class Field {
  private final String name;
  private final @Nullable String type;

  private Field(String name, @Nullable String type) {
    this.name = requireNonNull(name);
    this.type = type;
  }

  /** Returns a field that is matched to a column despite case and punctuation. */
  public static Field named(String name) {
    return new Field(name, null);
  }

  /** Returns this field with a type such as {@code numeric(10,2)}. The SQL is trusted. */
  public Field typed(String sqlType) {
    return new Field(name, requireNonNull(sqlType));
  }

  /** Returns the name. */
  public String name() {
    return name;
  }

  /** Returns the SQL type, if it has one. */
  public Optional<String> type() {
    return Optional.ofNullable(type);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Field field
        && name.equals(field.name)
        && Objects.equals(type, field.type);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, type);
  }
}
