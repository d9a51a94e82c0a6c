package dev.sluice.internal.format;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/** An input's first bytes, from which its dialect is judged. */
final class Head {
  private static final int BYTES = 1 << 16;
  private static final long PATIENCE_NANOS = 200_000_000;

  private Head() {}

  /** Reads at least one record. Unless it {@code waits}, it makes do with what comes at once. */
  static void fill(Window head, ReadSettings settings, boolean waits) {
    fill(
        head,
        settings,
        waits,
        () -> hasRecord(head, settings) && !JsonOutline.of(head, settings).isInconclusive());
  }

  static void fillFromSheet(Window head, ReadSettings settings) {
    fill(head, settings, true, () -> !SheetSniffer.firstRows(head, 1).isEmpty());
  }

  private static void fill(
      Window head, ReadSettings settings, boolean waits, BooleanSupplier hasRecord) {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    int most = BlockReader.largestRecord(settings);
    for (int wanted = BYTES; !head.ended(); ) {
      head.fill(wanted);
      boolean full = head.available() >= wanted;
      boolean enough = full || head.isBroken() || (!waits && System.nanoTime() - deadline > 0);
      if (enough && (hasRecord.getAsBoolean() || (full && wanted >= most))) {
        break;
      } else if (full) {
        wanted = (int) Math.min(2L * wanted, most);
      }
    }
  }

  /** An array on one line needs no whole line to be recognised. */
  private static boolean hasRecord(Window head, ReadSettings settings) {
    int end = head.start() + head.available();
    if (settings.recordsArray() != null) {
      return Swar.find(head.bytes(), head.start(), end, Swar.repeat(JsonFrameScanner.END)) < end;
    }
    CsvSyntax syntax = CsvSyntax.of(settings, Format.CSV, ",");
    return !Sample.of(head, 0, Format.CSV, syntax, settings, 1).rows().isEmpty()
        || (head.available() >= BYTES && head.bytes()[head.start()] == '[');
  }

  /** Returns a copy of the first data records. */
  static Block records(Window head, int document, Dialect dialect, int most) {
    Dialect.Preamble preamble = dialect.preamble();
    int from = head.start() + preamble.bytes();
    var block = new Block();
    block.setOrigin(new Block.Origin(document, 0, 0, head.line() + preamble.lines(), 0));
    try {
      int end = head.start() + head.available();
      dialect.scanner().scan(head.bytes(), from, end, head.ended(), block, most);
    } catch (RecordError e) {
      // The reader meets it again, and reports it in its turn.
      block.clear();
    }
    block.setBytes(Arrays.copyOfRange(head.bytes(), from, from + block.length() + Swar.SLACK));
    return block;
  }
}
