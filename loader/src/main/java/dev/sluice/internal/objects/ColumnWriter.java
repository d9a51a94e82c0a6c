package dev.sluice.internal.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.encode.ZoneGuard;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.Fidelity;
import dev.sluice.internal.value.FixedForm;
import dev.sluice.internal.value.PgType;
import dev.sluice.internal.value.TextEncoder;
import dev.sluice.spi.BoxingSink;
import dev.sluice.spi.FlatColumn;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one field's values: in binary if the encoder is sure of them, and otherwise spelled out.
 */
final class ColumnWriter {
  private static final int MOST_KEPT = 32 << 20;

  /** What the writers of one row share. */
  static final class Row {
    final Bytes out;
    private final Bytes padded = new Bytes();
    private final Utf8 utf8 = new Utf8();
    boolean abstained;

    /** Hears of each value that only the server can judge. */
    @Nullable BiConsumer<ColumnWriter, String> doubted;

    Row(Bytes out) {
      this.out = out;
    }
  }

  final SentField slot;
  final EncodedEntries entries;
  private final PgType spelledAs;
  private final Fidelity fidelity;
  private final @Nullable Encoder binary;
  private final boolean guardsZone;
  private final boolean readsBytesAsText;
  private final Row row;
  private final Bytes out;

  /** With no binary form to write, every typed call to this abstains. */
  private Encoder encoder = TextEncoder.VERBATIM;

  private boolean encodes;
  private boolean roundedNanos;

  ColumnWriter(
      SentField slot,
      PgType spelledAs,
      WireFormat wire,
      Row row,
      EncodedEntries entries,
      Runnable roundsNanos) {
    this.slot = slot;
    this.spelledAs = spelledAs;
    this.row = row;
    this.entries = entries;
    out = row.out;
    binary = wire.encoderFor(slot.type());
    readsBytesAsText = JavaSpelling.readsBytesAsText(slot);
    guardsZone = ZoneGuard.applies(slot, wire);
    fidelity =
        new Fidelity(
            slot.type().scalar(),
            () -> {
              if (!roundedNanos) {
                roundedNanos = true;
                roundsNanos.run();
              }
            });
  }

  void useEncoder(boolean wanted) {
    if (encodes != (wanted && binary != null)) {
      encodes = !encodes;
      encoder = requireNonNullElse(encodes ? binary : null, TextEncoder.VERBATIM);
      entries.clear();
    }
  }

  boolean encodes() {
    return encodes;
  }

  /** Returns some rows' fields if the column stores those values as they are, or else null. */
  @Nullable TileColumn asStored(FlatColumn values, int first, int rows) {
    if (values.kind() == FlatColumn.Kind.TEXT && encodes && encoder instanceof TextEncoder text) {
      var column = new TileColumn.Text(values, first);
      return column.isSound(rows, text.mostCharacters()) ? column : null;
    }
    FixedForm form = fidelity.roundsNothing() ? encoder.fixedForm(values.kind()) : null;
    var column = form == null ? null : new TileColumn.Fixed(values, form, first);
    return column != null && column.isInRange(rows) ? column : null;
  }

  void putLong(long value) {
    int mark = out.size();
    if (!(fidelity.keepsDecimals(0) && encoder.encodeLong(value, out))) {
      putInstead(mark, value);
    }
  }

  void putDouble(double value) {
    int mark = out.size();
    if (!encoder.encodeDouble(value, out)) {
      putInstead(mark, value);
    }
  }

  void putFloat(float value) {
    int mark = out.size();
    if (!encoder.encodeFloat(value, out)) {
      putInstead(mark, value);
    }
  }

  void putBoolean(boolean value) {
    int mark = out.size();
    if (!encoder.encodeBoolean(value, out)) {
      putInstead(mark, value);
    }
  }

  void putDecimal(long unscaled, int scale) {
    int mark = out.size();
    if (!(fidelity.keepsDecimals(scale) && encoder.encodeDecimal(unscaled, scale, out))) {
      putInstead(mark, BigDecimal.valueOf(unscaled, scale));
    }
  }

  void putDate(long epochDay) {
    int mark = out.size();
    if (!encoder.encodeDate(epochDay, out)) {
      putInstead(mark, LocalDate.ofEpochDay(epochDay));
    }
  }

  void putTimestamp(long epochMicros, boolean zoned) {
    int mark = out.size();
    if (!(fidelity.keepsMicros(epochMicros) && encoder.encodeTimestamp(epochMicros, zoned, out))) {
      putInstead(mark, zoned ? BoxingSink.instant(epochMicros) : BoxingSink.clock(epochMicros));
    }
  }

  private void putInstead(int mark, Object value) {
    out.truncate(mark);
    Object fitted = fit(value);
    if (!encoder.encodeObject(fitted, out)) {
      out.truncate(mark);
      putText(spell(fitted));
    }
  }

  /** Takes an unwrapped value of any class. */
  void put(Object value) {
    if (value instanceof String text) {
      putText(text);
    } else if (value instanceof byte[] bytes && readsBytesAsText) {
      putUtf8(bytes, 0, bytes.length);
    } else {
      int mark = out.size();
      if (!(fidelity.roundsNothing() && encoder.encodeObject(value, out))) {
        putInstead(mark, value);
      }
    }
  }

  private Object fit(Object value) {
    try {
      return slot.type().element() != null && JavaSpelling.isList(value)
          ? fitElements(value, 1)
          : fidelity.fit(value);
    } catch (RecordError e) {
      throw e.in(slot.name());
    }
  }

  private Object fitElements(Object list, int dimension) {
    List<?> elements = JavaSpelling.elements(list);
    List<@Nullable Object> fitted = new ArrayList<>(elements.size());
    for (Object wrapped : elements) {
      Object element = JavaSpelling.unwrap(wrapped);
      if (element == null || dimension > JavaSpelling.MOST_DIMENSIONS) {
        fitted.add(element);
      } else if (element instanceof byte[] bytes && readsBytesAsText) {
        byte[] text = padded(bytes, 0, bytes.length);
        requireText(text, 0, bytes.length);
        fitted.add(new String(bytes, UTF_8));
      } else {
        boolean nested = JavaSpelling.isList(element);
        fitted.add(nested ? fitElements(element, dimension + 1) : fidelity.fit(element));
      }
    }
    return fitted;
  }

  private String spell(Object value) {
    try {
      return JavaSpelling.of(value, spelledAs);
    } catch (JavaSpelling.Unspellable e) {
      throw new Failure("The value for " + slot.name() + " " + e.getMessage(), e.wayOut);
    }
  }

  private void putText(String text) {
    if (!Utf8.canEncode(text)) {
      throw new RecordError(
          RecordError.BAD_BYTES, slot.name(), "the value holds half of a surrogate pair.", "");
    }
    byte[] bytes = text.getBytes(UTF_8);
    putUtf8(bytes, 0, bytes.length);
  }

  void putUtf8(byte[] text, int from, int to) {
    // Encoders may read a few bytes past the end.
    if (text.length - to >= Swar.SLACK) {
      putPadded(text, from, to);
    } else {
      putPadded(padded(text, from, to), 0, to - from);
    }
  }

  private byte[] padded(byte[] text, int from, int to) {
    row.padded.reset(MOST_KEPT);
    row.padded.put(text, from, to);
    return row.padded.array();
  }

  private void putPadded(byte[] text, int from, int to) {
    requireText(text, from, to);
    int mark = out.size();
    if (!encodes || !encoder.encode(text, from, to, out)) {
      out.truncate(mark);
      leaveToServer(text, from, to);
    }
  }

  private void requireText(byte[] text, int from, int to) {
    try {
      RecordError fault = row.utf8.check(text, from, to);
      if (fault != null) {
        throw fault;
      }
      fidelity.requireRoom(text, from, to);
    } catch (RecordError e) {
      throw e.in(slot.name());
    }
  }

  private void leaveToServer(byte[] text, int from, int to) {
    row.abstained |= encodes;
    String problem =
        guardsZone && !encodes ? ZoneGuard.problem(new String(text, from, to - from, UTF_8)) : null;
    if (problem != null) {
      throw new Failure("Column " + slot.name() + ": " + problem, ZoneGuard.WAY_OUT);
    }
    out.putPaddedField(text, from, to);
    if (row.doubted != null) {
      row.doubted.accept(this, new String(text, from, to - from, UTF_8));
    }
  }
}
