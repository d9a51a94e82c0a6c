package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;

/**
 * A family of local spellings whose meaning hangs on a convention, such as the decimal mark. Each
 * convention is one bit, so that a set of them is a mask. Each thread has its own instance.
 */
public interface Spelling {
  /** A longer value is left to the server. */
  int LONGEST = 1100;

  /** Returns the conventions under which the text is a value; 0 if it is none under any. */
  int readings(byte[] bytes, int from, int to);

  /** Says whether the text means the same under each of those readings. */
  boolean isIndifferent(byte[] bytes, int from, int to);

  /** Appends the text in PostgreSQL's spelling, or returns false if it breaks the convention. */
  boolean rewrite(byte[] bytes, int from, int to, int convention, Bytes out);

  /** Returns all the conventions. */
  int all();

  /** Describes a convention, as in "decimal commas". */
  String describe(int convention);

  /** Returns the flag that sets a convention. */
  Message flag(int convention);
}
