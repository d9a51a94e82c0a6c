package dev.sluice.internal.value;

import org.jspecify.annotations.Nullable;

/** Picks the encoder for a type. */
public final class Encoders {
  private static final int MODIFIER_HEADER = 4;

  private Encoders() {}

  /** Returns a new encoder, or null if the type always goes as text. */
  public static @Nullable Encoder of(PgType type, ZoneOffsets zone) {
    int modifier = type.modifier() < 0 ? -1 : type.modifier() - MODIFIER_HEADER;
    return switch (type.receiver()) {
      case "int2recv" -> new IntegerEncoder(Short.BYTES);
      case "int4recv" -> new IntegerEncoder(Integer.BYTES);
      case "int8recv" -> new IntegerEncoder(Long.BYTES);
      case "float4recv" -> new FloatEncoder(true);
      case "float8recv" -> new FloatEncoder(false);
      case "numeric_recv" -> new NumericEncoder(modifier);
      case "boolrecv" -> new BooleanEncoder();
      case "textrecv", "citextrecv", "json_recv" -> TextEncoder.VERBATIM;
      case "varcharrecv", "bpcharrecv" ->
          modifier < 0 ? TextEncoder.VERBATIM : new TextEncoder(modifier);
      case "jsonb_recv" -> new JsonbEncoder();
      case "enum_recv" -> new EnumEncoder(type.labels());
      case "uuid_recv" -> new UuidEncoder();
      case "bytearecv" -> new ByteaEncoder();
      case "date_recv" -> new TemporalEncoder(TemporalEncoder.Kind.DATE, zone);
      case "time_recv" -> new TemporalEncoder(TemporalEncoder.Kind.TIME, zone);
      case "timestamp_recv" -> new TemporalEncoder(TemporalEncoder.Kind.TIMESTAMP, zone);
      case "timestamptz_recv" -> new TemporalEncoder(TemporalEncoder.Kind.TIMESTAMPTZ, zone);
      case "array_recv" -> array(type.element(), zone);
      default -> null;
    };
  }

  private static @Nullable Encoder array(@Nullable PgType element, ZoneOffsets zone) {
    if (element == null) {
      return null;
    }
    Encoder encoder = of(element, zone);
    return encoder == null ? null : new ArrayEncoder(element.oids().declared(), encoder);
  }
}
