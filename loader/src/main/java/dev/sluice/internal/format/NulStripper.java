package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.options.Format;
import java.util.BitSet;

/**
 * Takes the NUL bytes out of what another splitter splits. A field of nothing else is the empty
 * string and not NULL, which is how bcp writes one.
 */
public final class NulStripper implements Splitter {
  private static final long NULS = 0;
  private static final long BACKSLASHES = Swar.repeat('\\');
  private static final int BUFFER_KEPT = 1 << 20;
  private static final byte[] JSON_NUL = {'\\', 'u', '0', '0', '0', '0', 0, 0};
  private static final int JSON_NUL_BYTES = 6;

  private final Splitter own;
  private final boolean keepsPlaces;
  private final boolean json;
  private final Bytes stripped = new Bytes();

  /** The places in the stripped record at which a NUL stood. */
  private final BitSet gaps = new BitSet();

  private NulStripper(Splitter own, Dialect dialect) {
    this.own = own;
    keepsPlaces = dialect.syntax().widths() != null;
    json = dialect.format() == Format.JSONL;
  }

  /** Returns the splitter itself, unless the settings ask for stripping. */
  public static Splitter around(Splitter own, Dialect dialect, ReadSettings settings) {
    return settings.stripNul ? new NulStripper(own, dialect) : own;
  }

  @Override
  public boolean split(byte[] bytes, int from, int to, Fields fields) {
    // An escape may stand for a NUL.
    if (Swar.find(bytes, from, to, NULS, BACKSLASHES) == to) {
      return own.split(bytes, from, to, fields);
    }
    stripped.reset(BUFFER_KEPT);
    stripped.reserve(to - from);
    gaps.clear();
    for (int at = from; at < to; ) {
      int nul = Swar.find(bytes, at, to, NULS);
      stripped.put(bytes, at, nul);
      if (nul < to && keepsPlaces) {
        stripped.put(' ');
      } else if (nul < to) {
        gaps.set(stripped.size());
      }
      at = nul + 1;
    }
    if (!own.split(stripped.array(), 0, stripped.size(), fields)) {
      return false;
    }
    for (int field = 0; field < Math.min(fields.count(), Fields.MOST); field++) {
      int start = fields.start(field);
      if (fields.kind(field) == Fields.NULL && start == fields.end(field) && gaps.get(start)) {
        fields.set(field, start, start, Fields.NULL_UNLESS_TEXT);
      } else if (fields.hasValue(field)) {
        stripEscaped(fields, field);
      }
    }
    return true;
  }

  private void stripEscaped(Fields fields, int field) {
    byte[] bytes = fields.bytes(field);
    int to = fields.end(field);
    int kind = fields.kind(field);
    // JSON's own text, such as a nested object, still spells its NULs as escapes.
    boolean raw = json && (kind & Fields.COPIED) == 0;
    if (Swar.find(bytes, fields.start(field), to, raw ? BACKSLASHES : NULS) == to) {
      return;
    }
    Bytes out = fields.scratch();
    int start = out.size();
    for (int at = fields.start(field); at < to; at++) {
      if (raw && bytes[at] == '\\' && Swar.startsWith(bytes, at, JSON_NUL, JSON_NUL_BYTES)) {
        at += JSON_NUL_BYTES - 1;
      } else if (raw && bytes[at] == '\\' && at + 1 < to) {
        out.put(bytes[at++]);
        out.put(bytes[at]);
      } else if (bytes[at] != 0) {
        out.put(bytes[at]);
      }
    }
    fields.set(field, start, out.size(), kind | Fields.COPIED);
  }
}
