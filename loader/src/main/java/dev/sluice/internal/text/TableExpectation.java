package dev.sluice.internal.text;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.format.Expectation;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.spelling.DateSpelling;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.Encoders;
import dev.sluice.internal.value.PgType;
import dev.sluice.internal.value.ZoneOffsets;
import java.util.List;
import java.util.regex.Pattern;

/** Judges an input's first rows by the table's column names and types. */
final class TableExpectation implements Expectation {
  private static final Pattern WORD = Pattern.compile("\\p{L}{3}|[-=*]{3}");

  private final ColumnMatcher matcher;
  private final Transform transform;

  /** The first is expected; the others lack columns that folders fill. */
  private final List<FieldOrder> orders;

  private final List<String> listed;
  private final List<String> nulls;

  TableExpectation(
      ColumnMatcher matcher,
      Transform transform,
      List<FieldOrder> orders,
      List<String> listed,
      List<String> nulls) {
    this.matcher = matcher;
    this.transform = transform;
    this.orders = orders;
    this.listed = listed;
    this.nulls = nulls;
  }

  @Override
  public boolean knows(String name) {
    return matcher.of(name) != null
        || matcher.isIgnored(name)
        || transform.nameOf(name) != null
        || ColumnMatcher.find(listed, name) != null;
  }

  @Override
  public int width() {
    return orders.getFirst().size();
  }

  @Override
  public Expectation narrowedTo(List<List<String>> rows) {
    FieldOrder best = orders.getFirst();
    for (FieldOrder order : orders.subList(1, orders.size())) {
      best = fitting(order, rows) > fitting(best, rows) ? order : best;
    }
    return new TableExpectation(matcher, transform, List.of(best), listed, nulls);
  }

  private static long fitting(FieldOrder order, List<List<String>> rows) {
    return rows.stream().filter(cells -> hasWidth(cells, order.size())).count();
  }

  private static boolean hasWidth(List<String> cells, int width) {
    return cells.size() == width || (cells.size() == width + 1 && cells.get(width).isBlank());
  }

  @Override
  public boolean isListed() {
    return !listed.isEmpty();
  }

  @Override
  public Likeness likeness(List<String> cells) {
    if (!hasWidth(cells, width())) {
      return Likeness.NOT_DATA;
    }
    int fitting = 0;
    int misfits = 0;
    for (int field = 0; field < width(); field++) {
      Column column = orders.getFirst().places().get(field).column();
      String cell = cells.get(field).strip();
      Column named = matcher.of(cell);
      if (column != null && named != null && column.name().equals(named.name())) {
        // As in "country,2023,2024", where the other names look like values.
        return Likeness.NOT_DATA;
      }
      if (column != null
          && !column.type().holdsEmptyText()
          && !cell.isEmpty()
          && !nulls.contains(cell)) {
        boolean fits = fits(column.type(), cell);
        fitting += fits ? 1 : 0;
        misfits += fits ? 0 : 1;
      }
    }
    return fitting + misfits == 0
        ? Likeness.UNKNOWN
        : fitting >= misfits ? Likeness.DATA : Likeness.NOT_DATA;
  }

  /** A name starts with a letter and is no value of the type; a title may start with a number. */
  private static boolean fits(PgType type, String cell) {
    boolean worded = (type.isNumber() || type.hasDate()) && WORD.matcher(cell).find();
    if (!worded && !Character.isLetter(cell.codePointAt(0)) && "#_".indexOf(cell.charAt(0)) < 0) {
      return true;
    }
    Bytes text = Bytes.of(cell);
    Encoder encoder = type.isJson() ? null : Encoders.of(type, ZoneOffsets.UTC);
    return (encoder != null && encoder.encode(text.array(), 0, text.size(), new Bytes()))
        || (type.hasDate() && new DateSpelling().readings(text.array(), 0, text.size()) != 0);
  }
}
