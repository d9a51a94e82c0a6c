package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.value.PgType;
import org.jspecify.annotations.Nullable;

/** Another system's way to write a type's values, which needs no convention. For one thread. */
public sealed interface Notation permits HexNotation, ListNotation {
  /** Returns the notation that a column of this type may meet, if there is one. */
  static @Nullable Notation of(PgType type, String column) {
    PgType element = type.element();
    if (element != null) {
      return new ListNotation(element, of(element, column));
    }
    return type.receiver().equals("bytearecv") ? new HexNotation(column) : null;
  }

  /** Says, at a glance, whether the value could be written so. */
  boolean mayApply(byte[] bytes, int from, int to);

  /** Appends the value in PostgreSQL's spelling, or returns false to leave it as it is. */
  boolean rewrite(byte[] bytes, int from, int to, Bytes out);
}
