package dev.sluice.internal.text;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.SheetSplitter;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.input.SheetSyntax;
import dev.sluice.internal.mapping.FieldBinder;
import dev.sluice.internal.mapping.SentField;

/**
 * Splits a sheet's rows for a table. A cell that is loaded must be sound, and one that has no name
 * must be empty. What the others hold does not matter.
 */
final class SheetRows implements Splitter {
  private final Splitter cells;
  private final int width;
  private final SentField[] slots;
  private final int[] unnamed;
  private final boolean ignoresUnnamed;
  private final boolean moneyHasPoint;

  SheetRows(
      Document document, FieldBinder.Bound bound, boolean ignoresUnnamed, boolean moneyHasPoint) {
    width = document.dialect().width();
    cells = new SheetSplitter(width, document.settings());
    slots = bound.slots().toArray(SentField[]::new);
    unnamed = bound.unnamed().stream().mapToInt(Integer::intValue).toArray();
    this.ignoresUnnamed = ignoresUnnamed;
    this.moneyHasPoint = moneyHasPoint;
  }

  @Override
  public boolean split(byte[] bytes, int from, int to, Fields fields) {
    if (!cells.split(bytes, from, to, fields)) {
      return false;
    }
    for (SentField slot : slots) {
      SheetSplitter.requireSound(fields, slot.field(), slot.name());
      if (!moneyHasPoint) {
        requireNoPointInMoney(fields, slot);
      }
    }
    for (int field : unnamed) {
      requireEmpty(fields, field);
    }
    for (int field = width; field < fields.count() && !ignoresUnnamed; field++) {
      requireEmpty(fields, field);
    }
    fields.keepFirst(width);
    return true;
  }

  /** The server would take the point for a thousands separator. */
  private static void requireNoPointInMoney(Fields fields, SentField slot) {
    if (fields.kind(slot.field()) == Fields.NUMBER
        && slot.type().receiver().equals("cash_recv")
        && fields.text(slot.field()).contains(".")) {
      throw new RecordError(
          RecordError.BAD_VALUE,
          slot.name(),
          fields.text(slot.field()) + " has a decimal point, and the server's money has none.",
          Message.of(
              "Use --type %s=%s with --set %s=%s",
              slot.name(), "numeric", slot.name(), slot.name()));
    }
  }

  private static void requireEmpty(Fields fields, int field) {
    boolean kept = field < Fields.MOST;
    if (!kept || (fields.hasValue(field) && !fields.text(field).isBlank())) {
      throw RecordError.malformed(
          kept
              ? "column %s has no name, but holds %s."
                  .formatted(SheetSyntax.letters(field), Words.quoted(fields.text(field)))
              : "the row reaches to column " + SheetSyntax.letters(fields.count() - 1) + ".",
          Message.of("Use --ignore %s to leave out the cells that have no name", ""));
    }
  }
}
