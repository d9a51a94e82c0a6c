package dev.sluice.internal.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.encode.UncheckedValue;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.encode.ZoneGuard;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.TextEncoder;
import dev.sluice.rows.RowBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes the values of one record at a time, and writes those that have a slot. */
final class ValueWriter implements RowBuilder {
  private static final int MOST_KEPT = 32 << 20;
  private static final long MICROS = 1_000_000;

  /** Beyond this many seconds from 1970, microseconds may overflow. */
  private static final long MOST_SECONDS = 1L << 40;

  private static final int LONG_DIGITS = 18;

  /** By field. A field that is ignored has neither. */
  private final @Nullable SentField[] slots;

  private final @Nullable Encoder[] encoders;
  private final WireFormat wire;
  private final Bytes out;
  private final Bytes text = new Bytes();
  private int field;
  private int mark;
  private boolean abstained;
  private @Nullable BiConsumer<SentField, String> doubted;

  ValueWriter(int fields, List<SentField> sent, WireFormat wire, Bytes out) {
    slots = new SentField[fields];
    sent.forEach(slot -> slots[slot.field()] = slot);
    encoders = new Encoder[fields];
    this.wire = wire;
    this.out = out;
  }

  void start(boolean binary) {
    useEncoders(slot -> binary);
  }

  private void useEncoders(Predicate<SentField> wanted) {
    for (int index = 0; index < slots.length; index++) {
      SentField slot = slots[index];
      encoders[index] = slot != null && wanted.test(slot) ? wire.encoderFor(slot.type()) : null;
    }
  }

  /** Returns false if an encoder abstained. */
  boolean write(ObjectBatch batch, int record) {
    field = 0;
    abstained = false;
    batch.write(record, this);
    if (field != slots.length) {
      throw wrongCount();
    }
    return !abstained;
  }

  /**
   * Returns the values that only the server can judge. The caller drops what this writes, and
   * starts again.
   */
  List<UncheckedValue> doubts(ObjectBatch batch, int record, boolean unjudgedToo) {
    List<UncheckedValue> doubts = new ArrayList<>(1);
    useEncoders(slot -> !(unjudgedToo && wire.isUnjudged(slot.type())));
    doubted =
        (slot, value) -> {
          if (unjudgedToo || encoders[slot.field()] != null) {
            doubts.add(new UncheckedValue(record, slot, value, value));
          }
        };
    try {
      write(batch, record);
    } finally {
      doubted = null;
    }
    return doubts;
  }

  private Failure wrongCount() {
    return new Failure(
        "The mapping must add exactly one value for each of its "
            + Words.count(encoders.length, "column")
            + ".",
        "");
  }

  /** Moves to the next column. With no encoder there, every typed call abstains. */
  private Encoder next() {
    if (field == encoders.length) {
      throw wrongCount();
    }
    mark = out.size();
    return requireNonNullElse(encoders[field++], TextEncoder.VERBATIM);
  }

  private RowBuilder spelled(Object value) {
    SentField column = slots[field - 1];
    if (column == null) {
      return this;
    }
    String spelling;
    try {
      spelling = JavaSpelling.of(value, column.type());
    } catch (JavaSpelling.Unspellable e) {
      throw new Failure("The value for " + column.name() + " " + e.getMessage(), e.wayOut);
    }
    if (!Utf8.canEncode(spelling)) {
      throw new RecordError(
          RecordError.BAD_BYTES, column.name(), "the value holds half of a surrogate pair.", "");
    }
    return utf8(spelling.getBytes(UTF_8));
  }

  private RowBuilder utf8(byte[] bytes) {
    out.truncate(mark);
    SentField column = slots[field - 1];
    Encoder encoder = encoders[field - 1];
    if (column == null) {
      return this;
    } else if (encoder == null) {
      String problem =
          ZoneGuard.applies(column, wire) ? ZoneGuard.problem(new String(bytes, UTF_8)) : null;
      if (problem != null) {
        throw new Failure("Column " + column.name() + ": " + problem, ZoneGuard.WAY_OUT);
      }
      out.putField(bytes, 0, bytes.length);
    } else {
      // Encoders may read a few bytes past the end.
      text.reset(MOST_KEPT);
      text.put(bytes, 0, bytes.length);
      if (encoder.encode(text.array(), 0, bytes.length, out)) {
        return this;
      }
      abstained = true;
    }
    if (doubted != null) {
      doubted.accept(column, new String(bytes, UTF_8));
    }
    return this;
  }

  @Override
  public RowBuilder addNull() {
    next();
    if (slots[field - 1] != null) {
      out.putNullField();
    }
    return this;
  }

  @Override
  public RowBuilder addLong(long value) {
    return next().encodeLong(value, out) ? this : spelled(value);
  }

  @Override
  public RowBuilder addDouble(double value) {
    return next().encodeDouble(value, out) ? this : spelled(value);
  }

  @Override
  public RowBuilder addFloat(float value) {
    return next().encodeFloat(value, out) ? this : spelled(value);
  }

  @Override
  public RowBuilder addBoolean(boolean value) {
    return next().encodeBoolean(value, out) ? this : spelled(value);
  }

  @Override
  public RowBuilder addDecimal(long unscaled, int scale) {
    return next().encodeDecimal(unscaled, scale, out)
        ? this
        : spelled(BigDecimal.valueOf(unscaled, scale).toPlainString());
  }

  @Override
  public RowBuilder addDate(long epochDay) {
    return next().encodeDate(epochDay, out) ? this : spelled(LocalDate.ofEpochDay(epochDay));
  }

  @Override
  public RowBuilder addInstant(long epochMicros) {
    return next().encodeTimestamp(epochMicros, true, out) ? this : spelled(instant(epochMicros));
  }

  @Override
  public RowBuilder addLocalDateTime(long epochMicros) {
    return next().encodeTimestamp(epochMicros, false, out)
        ? this
        : spelled(LocalDateTime.ofInstant(instant(epochMicros), ZoneOffset.UTC));
  }

  static Instant instant(long epochMicros) {
    return Instant.EPOCH.plus(epochMicros, java.time.temporal.ChronoUnit.MICROS);
  }

  @Override
  public RowBuilder addUtf8(byte[] bytes) {
    next();
    return utf8(bytes);
  }

  @Override
  // The nanos are read along with the epoch second, and unwrapping returns the same object or not.
  @SuppressWarnings({"JavaLocalDateTimeGetNano", "ReferenceEquality"})
  public RowBuilder add(@Nullable Object value) {
    if (value == null) {
      return addNull();
    } else if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return addLong(((Number) value).longValue());
    } else if (value instanceof Double number) {
      return addDouble(number);
    } else if (value instanceof Float number) {
      return addFloat(number);
    } else if (value instanceof Boolean truth) {
      return addBoolean(truth);
    } else if (value instanceof Instant time && fitsMicros(time.getEpochSecond(), time.getNano())) {
      return addInstant(time.getEpochSecond() * MICROS + time.getNano() / 1000);
    } else if (value instanceof LocalDateTime time
        && fitsMicros(time.toEpochSecond(ZoneOffset.UTC), time.getNano())) {
      return addLocalDateTime(time.toEpochSecond(ZoneOffset.UTC) * MICROS + time.getNano() / 1000);
    } else if (value instanceof LocalDate date) {
      return addDate(date.toEpochDay());
    } else if (value instanceof BigDecimal number
        && number.precision() <= LONG_DIGITS
        && number.scale() >= 0
        && number.scale() <= LONG_DIGITS) {
      return addDecimal(number.scaleByPowerOfTen(number.scale()).longValueExact(), number.scale());
    }
    Object inner = JavaSpelling.unwrap(value);
    if (inner != value) {
      return add(inner);
    }
    Encoder encoder = next();
    return value instanceof byte[] bytes && encoder.encodeBinary(bytes, out)
        ? this
        : spelled(value);
  }

  /** Anything finer is spelled out, so that it is rounded as the server rounds. */
  private static boolean fitsMicros(long seconds, int nanos) {
    return nanos % 1000 == 0 && Math.abs(seconds) < MOST_SECONDS;
  }
}
