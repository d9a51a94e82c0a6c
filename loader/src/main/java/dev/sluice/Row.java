package dev.sluice;

import java.util.List;
import java.util.Optional;

/** One record of a source, as text. */
public final class Row {
  private final long line;
  private final List<String> names;
  private final List<Optional<String>> values;

  Row(long line, List<String> names, List<Optional<String>> values) {
    this.line = line;
    this.names = names;
    this.values = values;
  }

  /** Returns the physical line where the record begins. */
  public long line() {
    return line;
  }

  /** Returns the number of fields. */
  public int size() {
    return values.size();
  }

  /** Returns a field by its position from 0, or nothing for NULL. */
  public Optional<String> get(int field) {
    return values.get(field);
  }

  /** Returns a field by its header name or JSON key, or nothing if it is NULL or missing. */
  public Optional<String> get(String name) {
    int field = names.indexOf(name);
    return field < 0 || field >= values.size() ? Optional.empty() : values.get(field);
  }

  @Override
  public String toString() {
    return values.stream().map(value -> value.orElse("NULL")).toList().toString();
  }
}
