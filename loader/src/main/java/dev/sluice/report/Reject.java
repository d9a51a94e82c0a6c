package dev.sluice.report;

import java.util.Optional;

/** Why one record could not be loaded. */
public interface Reject {
  /** Returns the input's name. */
  String file();

  /**
   * Returns the physical line where the record begins, a sheet's row, or the number of a Java
   * record; from 1.
   */
  long line();

  /** Returns where that is, in words such as {@code line 4} or {@code sheet Shops, cell A4}. */
  String place();

  /** Returns the column at fault, or the empty string where no single one is. */
  String column();

  /** Returns the server's SQLSTATE, or the one it would give for that kind of fault. */
  String sqlState();

  /** Returns what is wrong, with the value. */
  String message();

  /** Returns the object, if the source is of Java records and it could be kept. */
  Optional<Object> record();
}
