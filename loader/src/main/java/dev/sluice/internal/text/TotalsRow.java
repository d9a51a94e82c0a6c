package dev.sluice.internal.text;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.RecordCursor;
import dev.sluice.options.Format;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notices a report's row of totals, whose label would go to a text column like any value. */
final class TotalsRow {
  private static final Set<String> LABELS =
      Set.of(
          "total", "totals", "total:", "grand total", "sum", "summe", "gesamt", "totale", "totaal");
  private static final int LONGEST_RECORD = 1 << 14;
  private static final int LONGEST_NUMBER = 40;

  private TotalsRow() {}

  /** Returns the failure that is due if no record follows this block's last, or else null. */
  static @Nullable Failure ending(Block block, Layout layout) {
    Document document = layout.document();
    if (document.settings().strict
        || document.settings().skipLast != null
        || document.dialect().format() != Format.CSV
        || document.dialect().width() < 2
        || block.length() / block.count() > LONGEST_RECORD
        || layout.slots().stream()
            .noneMatch(slot -> slot.field() == 0 && slot.type().category() == 'S')) {
      return null;
    }
    var records = new RecordCursor(layout.splitters().get(), document.dialect().width());
    int last = block.count() - 1;
    while (last > 0 && block.end(last) == block.start(last)) {
      last--;
    }
    records.open(block, last);
    if (last == 0
        || !records.nextWellFormed()
        || !LABELS.contains(records.fields().excerpt(0).strip().toLowerCase(Locale.ROOT))) {
      return null;
    }
    List<String> totals = cells(records.fields());
    if (!sumsUp(totals, records, block, last)) {
      return null;
    }
    return new Failure(
        "%s: the last row, %s, could be the sum of the others or data."
            .formatted(document.place(block.line(last)), Words.quoted(totals.getFirst())),
        Message.of("Use --skip-last %s to leave it out, or --skip-last %s to load it.", 1, 0));
  }

  private static List<String> cells(Fields fields) {
    return IntStream.range(0, fields.count())
        .mapToObj(field -> fields.excerpt(field).strip())
        .toList();
  }

  /** It holds only numbers, and either lacks a value that all other rows have, or has their sum. */
  private static boolean sumsUp(List<String> totals, RecordCursor records, Block block, int last) {
    List<String> values = totals.stream().skip(1).filter(cell -> !cell.isEmpty()).toList();
    if (values.isEmpty()
        || values.stream().anyMatch(cell -> cell.chars().anyMatch(Character::isLetter))) {
      return false;
    }
    for (int field = 1; field < totals.size(); field++) {
      BigDecimal sum = BigDecimal.ZERO;
      boolean always = true;
      int rows = 0;
      for (records.open(block); records.nextWellFormed() && records.index() < last; rows++) {
        always &= records.fields().hasValue(field);
        sum = sum.add(numberIn(records.fields().excerpt(field)));
      }
      String total = totals.get(field);
      if (rows > 1
          && (total.isEmpty()
              ? always
              : sum.signum() != 0 && sum.compareTo(numberIn(total)) == 0)) {
        return true;
      }
    }
    return false;
  }

  private static BigDecimal numberIn(String cell) {
    String number = cell.strip().replace(',', '.');
    return number.length() <= LONGEST_NUMBER && number.matches("-?\\d+(\\.\\d+)?")
        ? new BigDecimal(number)
        : BigDecimal.ZERO;
  }
}
