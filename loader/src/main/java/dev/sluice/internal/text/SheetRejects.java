package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.SheetSplitter;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.SentField;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The rejects of a sheet: each is named by its cell, and written as CSV that the same flags load.
 *
 * @param ignoresUnnamed whether cells to the right of the fields are left out
 */
record SheetRejects(Layout layout, boolean ignoresUnnamed) {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;|\"\t\r\n]|^ ");

  /** Returns the sheet's column that is sent under this name, from 0, or -1. */
  int fieldOf(String column) {
    return layout.slots().stream()
        .filter(slot -> slot.name().equals(column) && !layout.folders().fills(slot.field()))
        .mapToInt(SentField::field)
        .findFirst()
        .orElse(-1);
  }

  /** Takes one row with its line break, or none. */
  byte[] asCsv(byte[] row) {
    if (row.length == 0) {
      return row;
    }
    int width = layout.document().dialect().width();
    var fields = new Fields();
    new SheetSplitter(width, new ReadSettings())
        .split(Arrays.copyOf(row, row.length + Swar.SLACK), 0, row.length - 1, fields);
    return IntStream.range(0, ignoresUnnamed ? width : Math.min(fields.count(), Fields.MOST))
        .mapToObj(field -> quoted(spelled(fields, field)))
        .collect(joining(",", "", "\n"))
        .getBytes(UTF_8);
  }

  private String spelled(Fields fields, int field) {
    List<String> nulls = layout.document().settings().nulls;
    if (!fields.hasValue(field)) {
      // In CSV a null marker replaces the empty field, which would then be the empty string.
      boolean replaced = !nulls.isEmpty() && !nulls.contains("");
      return replaced && layout.slots().stream().anyMatch(slot -> slot.field() == field)
          ? nulls.getFirst()
          : "";
    }
    String text = fields.text(field);
    boolean comma =
        fields.kind(field) == Fields.NUMBER
            && layout.conventions().hasDecimalComma(layout.watched().get(field));
    return comma ? text.replace('.', ',') : text;
  }

  private static String quoted(String text) {
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
