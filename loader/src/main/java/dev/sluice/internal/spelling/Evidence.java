package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.Fields;

/** What a column's values have shown of its convention: how many each one fails to read. */
final class Evidence {
  private final Conventions.Watched watched;
  private final Spelling spelling;
  private final long[] misses = new long[3];
  private long firstOffset = -1;
  private int firstReadings;
  private boolean firstIsPlain;

  Evidence(Conventions.Watched watched) {
    this.watched = watched;
    this.spelling = watched.newSpelling();
  }

  Conventions.Watched watched() {
    return watched;
  }

  /** Returns the conventions that can read the field, or 0 if it is the same to all of them. */
  static int readings(Spelling spelling, Fields fields, int field) {
    byte[] bytes = fields.bytes(field);
    int from = fields.start(field);
    int to = fields.end(field);
    return (fields.kind(field) & (Fields.NO_VALUE | Fields.NUMBER)) != 0
            || to - from > Spelling.LONGEST
            || spelling.isIndifferent(bytes, from, to)
        ? 0
        : spelling.readings(bytes, from, to);
  }

  /** Counts the column's value in the record at this offset. */
  void observe(Fields fields, long offset) {
    int field = watched.field();
    int readings = readings(spelling, fields, field);
    if (readings == 0) {
      return;
    } else if (firstOffset < 0) {
      int end = fields.end(field);
      firstOffset = offset;
      firstReadings = readings;
      firstIsPlain =
          watched.kind() == Conventions.Kind.FRACTIONS
              && (readings & NumberSpelling.POINT) != 0
              && Swar.find(fields.bytes(field), fields.start(field), end, Swar.repeat(',')) == end;
    }
    for (int index = 0; index < misses.length; index++) {
      misses[index] += (readings >> index & 1) == 0 ? 1 : 0;
    }
  }

  /** Returns the conventions that read the most values. */
  int best() {
    int conventions = Integer.bitCount(spelling.all());
    long fewest = misses[0];
    for (int index = 1; index < conventions; index++) {
      fewest = Math.min(fewest, misses[index]);
    }
    int best = 0;
    for (int index = 0; index < conventions; index++) {
      best |= misses[index] == fewest ? 1 << index : 0;
    }
    return best;
  }

  /** Returns the one convention that reads the most values, or {@link Conventions#OPEN}. */
  int proved() {
    int best = best();
    return Integer.bitCount(best) == 1 ? best : Conventions.OPEN;
  }

  /** Returns those of the best conventions that read the first value. */
  int possible() {
    return best() & firstReadings;
  }

  /** Says whether even the best conventions leave some value unread. */
  boolean conflicts() {
    return misses[Integer.numberOfTrailingZeros(best())] > 0;
  }

  /** Returns the offset of the first record whose value needs a convention, or -1. */
  long firstOffset() {
    return firstOffset;
  }

  /** Says whether that value is a number as PostgreSQL writes it. */
  boolean firstIsPlain() {
    return firstIsPlain;
  }
}
