package dev.sluice.internal.text;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.input.Lines;
import dev.sluice.internal.source.Span;
import dev.sluice.options.Format;
import java.math.BigDecimal;
import java.util.ArrayList;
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

  private final Document document;
  private final Block sample;
  private final Splitter splitter;
  private final Fields fields = new Fields();
  private final long committedEnd;
  private @Nullable String label;
  private long line;
  private long lastWrittenLine;

  private TotalsRow(Layout layout, Block sample, List<Span> committed) {
    document = layout.document();
    this.sample = sample;
    splitter = layout.splitters().get();
    long end = 0;
    for (Span span : committed) {
      end =
          span.document() == document.index() ? Math.max(end, span.offset() + span.length()) : end;
    }
    committedEnd = end;
  }

  /** Returns null if the input needs no check. The sample holds its first records. */
  static @Nullable TotalsRow of(Layout layout, Block sample, List<Span> committed) {
    Document document = layout.document();
    return document.settings().strict
            || document.settings().skipLast != null
            || document.dialect().format() != Format.CSV
            || document.dialect().width() < 2
            || layout.slots().stream()
                .noneMatch(slot -> slot.field() == 0 && slot.type().category() == 'S')
        ? null
        : new TotalsRow(layout, sample, committed);
  }

  /** Takes the input's next block, and says whether it has a row that is not blank. */
  boolean advance(Block block) {
    for (int record = block.count() - 1; record >= 0; record--) {
      // As --skip-last counts them: lines of spaces at the very end are none.
      int first = Swar.skipSpaces(block.bytes(), block.start(record), block.length());
      if (first < block.length() && !Lines.isBreak(block.bytes()[first])) {
        lastWrittenLine = Math.max(lastWrittenLine, block.line(record));
      }
      List<String> cells = cells(block, record);
      if (cells == null || !isBlank(cells)) {
        line = block.line(record);
        // What an earlier run committed further on shows that this row is not the last.
        boolean doubtful = cells != null && block.offset(record) >= committedEnd && isTotals(cells);
        label = doubtful ? requireNonNull(cells).getFirst() : null;
        return true;
      }
    }
    return false;
  }

  /** Says whether the last row so far could be one of totals. */
  boolean isInDoubt() {
    return label != null;
  }

  Failure failure() {
    return new Failure(
        "%s: the last row, %s, could be the sum of the others or data."
            .formatted(document.place(line), Words.quoted(requireNonNull(label))),
        Message.of(
            "Use --skip-last %s to leave it out, or --skip-last %s to load it.",
            lastWrittenLine - line + 1, 0));
  }

  /** Returns none for a blank line, and null for a record that is malformed or very long. */
  private @Nullable List<String> cells(Block block, int record) {
    if (block.end(record) - block.start(record) > LONGEST_RECORD) {
      return null;
    }
    try {
      if (!splitter.split(block.bytes(), block.start(record), block.end(record), fields)) {
        return List.of();
      }
      return fields.count() != document.dialect().width()
          ? null
          : IntStream.range(0, fields.count())
              .mapToObj(field -> fields.hasValue(field) ? fields.excerpt(field).strip() : "")
              .toList();
    } catch (RecordError _) {
      return null;
    }
  }

  private static boolean isBlank(List<String> cells) {
    return cells.stream().allMatch(String::isEmpty);
  }

  /** Only the sample is compared with, since it is the same wherever blocks end. */
  private boolean isTotals(List<String> totals) {
    if (!LABELS.contains(totals.getFirst().toLowerCase(Locale.ROOT))) {
      return false;
    }
    List<String> values = totals.subList(1, totals.size());
    if (isBlank(values)
        || values.stream().anyMatch(cell -> cell.chars().anyMatch(Character::isLetter))) {
      return false;
    }
    List<List<String>> above = new ArrayList<>();
    int record = 0;
    for (; record < sample.count() && sample.line(record) < line; record++) {
      List<String> cells = cells(sample, record);
      if (cells != null && !isBlank(cells)) {
        above.add(cells);
      }
    }
    boolean allSeen = record < sample.count();
    // In a longer input the sum is unknown, but a label that the first rows have too is a value.
    return (!allSeen && above.stream().noneMatch(row -> row.getFirst().equals(totals.getFirst())))
        || (above.size() > 1
            && IntStream.range(1, totals.size())
                .anyMatch(field -> sumsUp(totals.get(field), above, field)));
  }

  /** Says whether the cell is the sum of these rows, or lacks a value that they all have. */
  private static boolean sumsUp(String total, List<List<String>> rows, int field) {
    if (total.isEmpty()) {
      return rows.stream().noneMatch(row -> row.get(field).isEmpty());
    }
    BigDecimal sum =
        rows.stream().map(row -> numberIn(row.get(field))).reduce(BigDecimal.ZERO, BigDecimal::add);
    return sum.signum() != 0 && sum.compareTo(numberIn(total)) == 0;
  }

  private static BigDecimal numberIn(String cell) {
    String number = cell.strip().replace(',', '.');
    return number.length() <= LONGEST_NUMBER && number.matches("-?\\d+(\\.\\d+)?")
        ? new BigDecimal(number)
        : BigDecimal.ZERO;
  }
}
