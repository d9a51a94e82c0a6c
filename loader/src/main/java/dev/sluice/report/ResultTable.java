package dev.sluice.report;

import java.util.List;
import java.util.Optional;

/** Rows as the server prints them. */
public interface ResultTable {
  /** Returns the column names. */
  List<String> columns();

  /** Returns the values, with NULL as an empty optional. */
  List<List<Optional<String>>> rows();
}
