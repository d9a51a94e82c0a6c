package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Takes values out of the wrappers of MongoDB's Extended JSON, such as {@code {"$oid": "…"}}. */
final class ExtendedJson {
  /** The kind of an object that is no wrapper. */
  static final int NO_WRAPPER = 0;

  private static final Pattern WRAPPER =
      Pattern.compile(
          "[:,\\[]\\s*\\{\\s*\"\\$(oid|date|number(Int|Long|Double|Decimal)|binary|uuid)\"\\s*:");
  private static final Pattern NUMBER =
      Pattern.compile("-?(\\d+(\\.\\d*)?([eE][-+]?\\d+)?|Infinity)|NaN");
  private static final long FIRST_MILLI = -62_135_596_800_000L;
  private static final long LAST_MILLI = 253_402_300_799_999L;
  private static final int UUID_SUBTYPE = 4;
  private static final int UUID_BYTES = 16;
  private static final int MOST_PARTS = 2;

  /** The object's strings and numbers, by their paths. */
  private final Map<String, String> parts = new HashMap<>();

  /** Says whether the text has a wrapper in it. */
  static boolean isIn(String text) {
    return text.contains("\"$") && WRAPPER.matcher(text).find();
  }

  /** Says whether the object that begins at this index could be a wrapper. */
  static boolean mayBegin(byte[] bytes, int brace, int to) {
    int key = JsonValueScanner.skipSpace(bytes, brace + 1, to);
    return key + 1 < to && bytes[key] == '"' && bytes[key + 1] == '$';
  }

  /**
   * Reads the object to its end. If it is a wrapper, appends its value and returns its kind.
   *
   * @param asBytes whether a UUID is wanted as bytes
   */
  int unwrap(JsonParser parser, boolean asBytes, Bytes out) {
    parts.clear();
    if (!collect(parser, "")) {
      return NO_WRAPPER;
    } else if (parts.size() == 1) {
      Map.Entry<String, String> only = parts.entrySet().iterator().next();
      return put(only.getKey(), only.getValue(), asBytes, out);
    }
    boolean legacy = parts.containsKey("$binary");
    return putBinary(
        parts.get(legacy ? "$binary" : "$binary.base64"),
        parts.get(legacy ? "$type" : "$binary.subType"),
        asBytes,
        out);
  }

  /** Says whether the object is as small and flat as a wrapper. */
  private boolean collect(JsonParser parser, String prefix) {
    boolean small = true;
    for (String key = parser.nextName(); key != null; key = parser.nextName()) {
      JsonToken token = parser.nextToken();
      int before = parts.size();
      if (token == JsonToken.START_OBJECT && prefix.isEmpty()) {
        small &= collect(parser, key + ".") && parts.size() > before;
      } else if (token.isStructStart() || token == JsonToken.VALUE_NULL || before == MOST_PARTS) {
        parser.skipChildren();
        small = false;
      } else {
        small &= parts.put(prefix + key, parser.getString()) == null;
      }
    }
    return small;
  }

  private static int put(String path, String value, boolean asBytes, Bytes out) {
    return switch (path) {
      case "$oid" -> asBytes ? putHex(value, out) : putAs(Fields.STRING, value, out);
      case "$uuid" ->
          asBytes ? putHex(value.replace("-", ""), out) : putAs(Fields.STRING, value, out);
      case "$symbol", "$code" -> putAs(Fields.STRING, value, out);
      case "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal" ->
          NUMBER.matcher(value).matches() ? putAs(Fields.NUMBER, value, out) : NO_WRAPPER;
      case "$date", "$date.$numberLong" ->
          putAs(Fields.STRING, value.indexOf('-', 1) > 0 ? value : instant(value), out);
      case "$undefined" -> Fields.NULL;
      default -> NO_WRAPPER;
    };
  }

  private static String instant(String millis) {
    try {
      long value = Long.parseLong(millis);
      if (value >= FIRST_MILLI && value <= LAST_MILLI) {
        return Instant.ofEpochMilli(value).toString();
      }
    } catch (NumberFormatException e) {
      // It is no more a date than one out of range.
    }
    throw RecordError.malformed(
        "the $date " + Words.quoted(millis) + " is no time in the years 1 to 9999.", "");
  }

  private static int putBinary(
      @Nullable String base64, @Nullable String subtype, boolean asBytes, Bytes out) {
    if (base64 == null || subtype == null) {
      return NO_WRAPPER;
    }
    try {
      byte[] bytes = Base64.getDecoder().decode(base64);
      String hex = HexFormat.of().formatHex(bytes);
      if (asBytes || Integer.parseInt(subtype, 16) != UUID_SUBTYPE || bytes.length != UUID_BYTES) {
        return putHex(hex, out);
      }
      return putAs(
          Fields.STRING, hex.replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-"), out);
    } catch (IllegalArgumentException e) {
      throw RecordError.malformed("a $binary is not base64 with a subtype in hex.", "");
    }
  }

  private static int putHex(String hex, Bytes out) {
    out.put("\\x");
    return putAs(Fields.STRING | Fields.BINARY, hex, out);
  }

  private static int putAs(int kind, String value, Bytes out) {
    out.put(value);
    return kind;
  }
}
