package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;

/** Cuts a line at fixed places, and drops the spaces around each value. */
final class FixedWidthSplitter implements OrderedSplitter {
  private final int[] widths;
  private final int total;
  private final boolean full;
  private final boolean gapped;
  private final NullMarkers nulls;
  private final boolean skipsBlanks;

  FixedWidthSplitter(FixedWidths layout, NullMarkers nulls, Blanks blanks) {
    widths = layout.characters().stream().mapToInt(Integer::intValue).toArray();
    total = layout.total();
    full = layout.full();
    gapped = layout.gapped();
    this.nulls = nulls;
    skipsBlanks = blanks != Blanks.NONE;
  }

  @Override
  public boolean splitInto(byte[] bytes, int from, int to, FieldSink fields) {
    if (skipsBlanks && Swar.skipSpaces(bytes, from, to) == to) {
      return false;
    }
    fields.reset(bytes);
    boolean inBytes = (full && to - from == total) || Swar.isPlainAscii(bytes, from, to);
    int at = from;
    for (int width : widths) {
      int end = inBytes ? Math.min(at + width, to) : afterCharacters(bytes, at, to, width);
      if (gapped && end < to && bytes[end - 1] != ' ' && fields.count() < widths.length - 1) {
        throw RecordError.malformed(
            "field " + (fields.count() + 1) + " does not end where its dashes do.",
            Message.of("Name the fields' places with --widths, or the --delimiter"));
      }
      int start = Swar.skipSpaces(bytes, at, end);
      int valueEnd = Swar.dropSpaces(bytes, start, end);
      fields.add(start, valueEnd, nulls.kindOf(bytes, start, valueEnd));
      at = end;
    }
    if (at < to && Swar.skipSpaces(bytes, at, to) < to) {
      throw RecordError.malformed(
          "%s follows the last field, which ends at character %s."
              .formatted(
                  Words.quoted(new String(bytes, at, Math.min(to - at, 1024), UTF_8)),
                  Words.count(total)),
          Message.of("Give --widths a width for every field"));
    }
    return true;
  }

  private static int afterCharacters(byte[] bytes, int from, int to, int count) {
    int at = from;
    int left = count;
    for (; left >= Long.BYTES && to - at >= Long.BYTES; at += Long.BYTES) {
      long word = Swar.word(bytes, at);
      // A byte that continues a character begins with the bits 10.
      left -= Long.BYTES - Long.bitCount(word & ~(word << 1) & Swar.HIGHS);
    }
    while (at < to && ((bytes[at] & 0xC0) == 0x80 || left-- > 0)) {
      at++;
    }
    return at;
  }
}
