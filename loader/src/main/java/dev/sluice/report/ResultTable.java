package dev.sluice.report;

import java.util.List;
import java.util.Optional;

/**
 * Rows as the server prints them.
 *
 * @param columns the column names
 * @param rows the values, with NULL as an empty optional
 */
public record ResultTable(List<String> columns, List<List<Optional<String>>> rows) {}
