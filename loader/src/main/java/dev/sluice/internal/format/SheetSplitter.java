package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.SheetSyntax;

/**
 * Splits a row that is written in {@link SheetSyntax}, and fills it up with empty cells. An empty
 * cell is NULL whatever the null markers are, since it has no spelling that they could replace.
 */
public final class SheetSplitter implements Splitter {
  private static final long TABS = Swar.repeat('\t');
  private static final long BACKSLASHES = Swar.repeat('\\');

  private final int width;
  private final NullMarkers nulls;
  private final boolean skipsBlanks;
  private final int textKind;

  public SheetSplitter(int width, ReadSettings settings) {
    this.width = width;
    nulls = new NullMarkers(settings.nulls, "");
    skipsBlanks = !settings.strict;
    // Whoever names a decimal mark says that text cells hold numbers.
    textKind = settings.decimal == null ? Fields.STRING : 0;
  }

  @Override
  public boolean split(byte[] bytes, int from, int to, Fields fields) {
    fields.reset(bytes);
    boolean blank = true;
    for (int at = from; at < to; ) {
      int end = Swar.find(bytes, at, to, TABS);
      if (end == at) {
        fields.add(at, at, Fields.NULL);
      } else {
        add(bytes, at + 1, end, kindOf(bytes[at]), fields);
        blank = blank && isSpaces(bytes, at + 1, end);
      }
      at = end + 1;
    }
    fields.addNulls(to, Math.max(width - fields.count(), 0));
    return !(blank && skipsBlanks);
  }

  private void add(byte[] bytes, int from, int to, int kind, Fields fields) {
    if (Swar.find(bytes, from, to, BACKSLASHES) == to) {
      fields.add(from, to, nulls.match(bytes, from, to) ? Fields.NULL : kind);
      return;
    }
    Bytes scratch = fields.scratch();
    int start = scratch.size();
    TextSplitter.unescape(bytes, from, to, scratch);
    boolean none = nulls.match(scratch.array(), start, scratch.size());
    fields.add(start, scratch.size(), Fields.COPIED | (none ? Fields.NULL : kind));
  }

  private int kindOf(byte type) {
    return switch (type) {
      case SheetSyntax.NUMBER -> Fields.NUMBER;
      case SheetSyntax.BOOLEAN -> Fields.BOOLEAN;
      case SheetSyntax.DATE_TIME -> Fields.STRING;
      case SheetSyntax.DURATION -> Fields.DURATION;
      case SheetSyntax.ERROR -> Fields.ERROR_VALUE;
      case SheetSyntax.UNCALCULATED -> Fields.UNCALCULATED;
      case SheetSyntax.IMPOSSIBLE_DATE -> Fields.IMPOSSIBLE_DATE;
      default -> textKind;
    };
  }

  private static boolean isSpaces(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] == ' ') {
      at++;
    }
    return at == to;
  }

  /** Throws if the cell holds what no column can take, not even one of text. */
  public static void requireSound(Fields fields, int field, String column) {
    int fault = fields.kind(field) & Fields.UNSOUND;
    if (fault == 0) {
      return;
    }
    String text = fields.text(field);
    Message asNull = Message.of("Use --null %s to store it as NULL", text);
    throw switch (fault) {
      case Fields.ERROR_VALUE ->
          new RecordError(
              RecordError.BAD_VALUE, column, "the cell holds the error " + text + ".", asNull);
      case Fields.IMPOSSIBLE_DATE ->
          new RecordError(
              "22008", column, "the cell is shown as a date, but " + text + " is none.", asNull);
      default ->
          new RecordError(
              RecordError.BAD_VALUE,
              column,
              "the workbook holds no result for the formula " + Words.quoted(text) + ".",
              "Recalculate and save it in a spreadsheet program");
    };
  }
}
