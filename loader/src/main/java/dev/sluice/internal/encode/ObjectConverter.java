package dev.sluice.internal.encode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.mapping.Slot;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.TextEncoder;
import dev.sluice.rows.RowBuilder;
import dev.sluice.rows.RowMapping;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a batch of Java objects into a payload, through the same encoders as a file's fields. */
public final class ObjectConverter<T> implements RowBuilder {
  private static final int MOST_KEPT = 32 << 20;
  private static final long MICROS = 1_000_000;

  /** Beyond this many seconds from 1970, microseconds may overflow. */
  private static final long MOST_SECONDS = 1L << 40;

  private static final int LONG_DIGITS = 18;

  private final RowMapping<T> mapping;
  private final Shape shape;
  private final Wire wire;
  private final @Nullable Encoder[] encoders;
  private final Payload payload = new Payload(MOST_KEPT);
  private final Bytes out = payload.bytes();
  private final Bytes text = new Bytes();
  private int slot;
  private int mark;
  private boolean abstained;

  public ObjectConverter(RowMapping<T> mapping, List<Slot> slots, Wire wire) {
    this.mapping = mapping;
    this.shape = new Shape(slots, Set.of());
    this.wire = wire;
    this.encoders = new Encoder[slots.size()];
  }

  public Payload convert(List<T> batch) {
    if (!wire.canBeBinary(shape.slots()) || !convert(batch, true)) {
      convert(batch, false);
    }
    return payload;
  }

  private boolean convert(List<T> batch, boolean binary) {
    Arrays.setAll(
        encoders, index -> binary ? wire.encoderFor(shape.slots().get(index).type()) : null);
    payload.reset(binary);
    abstained = false;
    for (int record = 0; record < batch.size() && !abstained; record++) {
      slot = 0;
      out.putShort(encoders.length);
      mapping.values().accept(batch.get(record), this);
      if (slot != encoders.length) {
        throw wrongCount();
      }
      payload.endRow(shape, record);
    }
    return !abstained;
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
    if (slot == encoders.length) {
      throw wrongCount();
    }
    mark = out.size();
    return requireNonNullElse(encoders[slot++], TextEncoder.VERBATIM);
  }

  private RowBuilder spelled(Object value) {
    Slot column = shape.slots().get(slot - 1);
    String spelling;
    try {
      spelling = JavaSpelling.of(value, column.type());
    } catch (JavaSpelling.Unspellable e) {
      throw new Failure("The value for " + column.name() + " " + e.getMessage(), e.wayOut);
    }
    if (!Utf8.canEncode(spelling)) {
      throw new Failure("The value for " + column.name() + " holds half of a surrogate pair.", "");
    }
    return utf8(spelling.getBytes(UTF_8));
  }

  private RowBuilder utf8(byte[] bytes) {
    out.truncate(mark);
    Encoder encoder = encoders[slot - 1];
    if (encoder == null) {
      Slot column = shape.slots().get(slot - 1);
      String problem =
          ZoneGuard.applies(column, wire) ? ZoneGuard.problem(new String(bytes, UTF_8)) : null;
      if (problem != null) {
        throw new Failure(
            "Column " + column.name() + ": " + problem,
            "Set a time zone for the role or database.");
      }
      out.putField(bytes, 0, bytes.length);
    } else {
      // Encoders may read a few bytes past the end.
      text.reset(MOST_KEPT);
      text.put(bytes, 0, bytes.length);
      abstained |= !encoder.encode(text.array(), 0, bytes.length, out);
    }
    return this;
  }

  @Override
  public RowBuilder addNull() {
    next();
    out.putNullField();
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

  private static Instant instant(long epochMicros) {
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
