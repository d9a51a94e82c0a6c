package dev.sluice.internal.value;

import org.jspecify.annotations.Nullable;

/** Picks the encoder for a type. */
public final class Encoders {
  private static final int MODIFIER_HEADER = 4;

  private Encoders() {}

  /** Returns a new encoder, or null if the type always goes as text. */
  public static @Nullable Encoder of(PgType type, ZoneOffsets zone) {
    return switch (type.receiver()) {
      case "enum_recv" -> new EnumEncoder(type.labels());
      case "array_recv" -> array(type.element(), zone);
      case "range_recv" -> range(type, false, zone);
      case "multirange_recv" -> range(type, true, zone);
      default -> scalar(type.receiver(), type.modifier(), zone);
    };
  }

  private static @Nullable Encoder scalar(String receiver, int modifier, ZoneOffsets zone) {
    int size = modifier < 0 ? -1 : modifier - MODIFIER_HEADER;
    return switch (receiver) {
      case "int2recv" -> new IntegerEncoder(Short.BYTES);
      case "int4recv" -> new IntegerEncoder(Integer.BYTES);
      case "int8recv" -> new IntegerEncoder(Long.BYTES);
      case "float4recv" -> new FloatEncoder(true);
      case "float8recv" -> new FloatEncoder(false);
      case "numeric_recv" -> new NumericEncoder(size);
      case "boolrecv" -> new BooleanEncoder();
      case "textrecv", "citext.citextrecv", "json_recv" -> TextEncoder.VERBATIM;
      case "varcharrecv", "bpcharrecv" -> size < 0 ? TextEncoder.VERBATIM : new TextEncoder(size);
      case "jsonb_recv", "ltree.ltree_recv" -> new VersionedTextEncoder();
      case "uuid_recv" -> new UuidEncoder();
      case "bytearecv" -> new ByteaEncoder();
      case "date_recv" -> new TemporalEncoder(TemporalEncoder.Kind.DATE, zone);
      case "time_recv" -> new TemporalEncoder(TemporalEncoder.Kind.TIME, zone);
      case "timestamp_recv" -> new TemporalEncoder(TemporalEncoder.Kind.TIMESTAMP, zone);
      case "timestamptz_recv" -> new TemporalEncoder(TemporalEncoder.Kind.TIMESTAMPTZ, zone);
      case "timetz_recv" -> new TemporalEncoder(TemporalEncoder.Kind.TIMETZ, zone);
      case "interval_recv" -> new IntervalEncoder(modifier >= 0);
      case "inet_recv" -> new InetEncoder(false);
      case "cidr_recv" -> new InetEncoder(true);
      case "macaddr_recv" -> new MacAddressEncoder(6);
      case "macaddr8_recv" -> new MacAddressEncoder(8);
      case "bit_recv" -> new BitsEncoder(modifier, false);
      case "varbit_recv" -> new BitsEncoder(modifier, true);
      case "point_recv" -> new PointEncoder();
      case "hstore.hstore_recv" -> new HstoreEncoder();
      case "vector.vector_recv" -> new VectorEncoder(false, modifier);
      case "vector.halfvec_recv" -> new VectorEncoder(true, modifier);
      case "postgis.geometry_recv", "postgis.geography_recv" -> new WkbEncoder();
      default -> null;
    };
  }

  private static @Nullable Encoder array(@Nullable PgType element, ZoneOffsets zone) {
    if (element == null) {
      return null;
    }
    Encoder encoder = of(element, zone);
    return encoder == null ? null : new ArrayEncoder(element, encoder);
  }

  private static @Nullable Encoder range(PgType type, boolean multiple, ZoneOffsets zone) {
    String receiver = RangeEncoder.receiverOfBounds(type);
    Encoder bounds = receiver == null ? null : scalar(receiver, -1, zone);
    return bounds == null ? null : new RangeEncoder(bounds, multiple);
  }
}
