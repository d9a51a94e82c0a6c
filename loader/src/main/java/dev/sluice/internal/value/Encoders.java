package dev.sluice.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import java.util.Arrays;
import java.util.List;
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
      case "textrecv", "citextrecv", "json_recv" -> Encoder.VERBATIM;
      case "varcharrecv", "bpcharrecv" -> modifier < 0 ? Encoder.VERBATIM : bounded(modifier);
      case "jsonb_recv" -> Encoders::encodeJsonb;
      case "enum_recv" -> labelled(type.labels());
      case "uuid_recv" -> Encoders::encodeUuid;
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

  private static Encoder bounded(int mostCharacters) {
    return (bytes, from, to, out) -> {
      int characters = 0;
      for (int at = from; to - from > mostCharacters && at < to; at++) {
        characters += (bytes[at] & 0xC0) == 0x80 ? 0 : 1;
      }
      return characters <= mostCharacters && Encoder.VERBATIM.encode(bytes, from, to, out);
    };
  }

  private static Encoder labelled(List<String> labels) {
    byte[][] sorted =
        labels.stream()
            .map(label -> label.getBytes(UTF_8))
            .sorted(Arrays::compare)
            .toArray(byte[][]::new);
    return (bytes, from, to, out) -> {
      int low = 0;
      int high = sorted.length - 1;
      while (low <= high) {
        int middle = (low + high) >>> 1;
        int order = Arrays.compare(sorted[middle], 0, sorted[middle].length, bytes, from, to);
        if (order == 0) {
          return Encoder.VERBATIM.encode(bytes, from, to, out);
        } else if (order < 0) {
          low = middle + 1;
        } else {
          high = middle - 1;
        }
      }
      return false;
    };
  }

  private static boolean encodeJsonb(byte[] bytes, int from, int to, Bytes out) {
    int formatVersion = 1;
    out.putInt(to - from + 1);
    out.put(formatVersion);
    out.put(bytes, from, to);
    return true;
  }

  private static boolean encodeUuid(byte[] bytes, int from, int to, Bytes out) {
    if (to - from == 32) {
      out.putInt(16);
      return Digits.putHex(bytes, from, to, out);
    } else if (to - from != 36) {
      return false;
    }
    out.putInt(16);
    for (int dash = from + 8, at = from; at < to; at = dash + 1, dash += 5) {
      boolean last = dash > from + 23;
      if (!Digits.putHex(bytes, at, last ? to : dash, out) || (!last && bytes[dash] != '-')) {
        return false;
      } else if (last) {
        break;
      }
    }
    return true;
  }
}
