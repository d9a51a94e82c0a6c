package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.base.Words;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * Splits a JSON object into fields. Jackson checks the syntax; numbers, nested values and strings
 * without escapes are then taken from the record's own bytes, so that they keep every digit.
 */
public final class JsonSplitter implements Splitter {
  private static final int MOST_DEPTH = 1000;
  private static final int LONGEST_KEY = 50_000;
  private static final long QUOTES = Swar.repeat('"');
  private static final long BACKSLASHES = Swar.repeat('\\');
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MOST_DEPTH)
                  .maxNameLength(LONGEST_KEY)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private final JsonKeys keys;
  private final FlatJson flat;
  private final NullMarkers nulls;
  private final boolean hasMarkers;
  private final Utf8 utf8 = new Utf8();
  private final Bytes element = new Bytes();

  public JsonSplitter(JsonKeys keys, List<String> nulls) {
    this.keys = keys;
    this.flat = new FlatJson(keys);
    this.nulls = new NullMarkers(nulls, "");
    this.hasMarkers = !nulls.isEmpty();
  }

  @Override
  public boolean split(byte[] bytes, int from, int to, Fields fields) {
    if (JsonValueScanner.skipSpace(bytes, from, to) == to) {
      return false;
    }
    // Jackson lets some invalid UTF-8 through.
    RecordError undecodable = utf8.check(bytes, from, to);
    if (undecodable != null) {
      throw undecodable;
    }
    fields.resetAsAbsent(bytes, keys.width());
    return (!hasMarkers && flat.split(bytes, from, to, fields)) || parse(bytes, from, to, fields);
  }

  private boolean parse(byte[] bytes, int from, int to, Fields fields) {
    fields.resetAsAbsent(bytes, keys.width());
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bytes, from, to - from)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw RecordError.malformed(
            "the record is not a JSON object.",
            Message.of("Use --columns NAME to store each record whole"));
      }
      var record = new Parsed(parser, bytes, from, to, fields);
      for (String key = parser.nextName(); key != null; key = parser.nextName()) {
        addValue(record, key);
      }
      if (parser.nextToken() != null) {
        throw RecordError.malformed("more than one JSON value is on this line.", "");
      }
      return true;
    } catch (StreamConstraintsException e) {
      throw RecordError.malformed(
          "the JSON is nested more than %s deep, or has a key longer than %s bytes."
              .formatted(Words.count(MOST_DEPTH), Words.count(LONGEST_KEY)),
          "");
    } catch (JacksonException e) {
      String why =
          e.getOriginalMessage()
              .replaceAll("(?s) ?\\((start marker|for \\w+ starting|not recognized).*", "");
      throw RecordError.malformed("the record is not valid JSON: " + Words.sentence(why), "");
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Parsed(JsonParser parser, byte[] bytes, int from, int to, Fields fields) {
    int tokenStart() {
      return from + (int) parser.currentTokenLocation().getByteOffset();
    }

    /** Moves past the current value, and returns where it ends. */
    int skipValue(int start) {
      JsonToken token = parser.currentToken();
      if (token.isStructStart()) {
        parser.skipChildren();
        return tokenStart() + 1;
      } else if (token != JsonToken.VALUE_STRING) {
        return start + parser.getStringLength();
      }
      return Math.min(Escapes.findUnescaped(bytes, start + 1, to, QUOTES) + 1, to);
    }
  }

  private void addValue(Parsed record, String key) {
    JsonToken token = record.parser().nextToken();
    int field = keys.fieldOf(key);
    Fields fields = record.fields();
    if (field == JsonKeys.IGNORED) {
      record.parser().skipChildren();
      return;
    } else if (field >= fields.count()) {
      fields.addAbsentUpTo(keys.width());
    } else if (fields.kind(field) != Fields.ABSENT) {
      throw RecordError.malformed("the key " + Words.quoted(key) + " fills its column twice.", "");
    }
    JsonKeys.Form form = keys.form(field);
    if (token == JsonToken.VALUE_NULL) {
      fields.set(field, 0, 0, Fields.NULL);
    } else if (token == JsonToken.VALUE_STRING && form != JsonKeys.Form.JSON) {
      setString(record, field);
    } else if (token == JsonToken.START_ARRAY
        && (form == JsonKeys.Form.ARRAY || form == JsonKeys.Form.JSON_ARRAY)) {
      int start = fields.scratch().size();
      putArray(record, form == JsonKeys.Form.JSON_ARRAY);
      fields.set(field, start, fields.scratch().size(), Fields.COPIED | Fields.NESTED);
    } else {
      int start = record.tokenStart();
      int kind =
          token.isNumeric() ? Fields.NUMBER : token.isBoolean() ? Fields.BOOLEAN : Fields.NESTED;
      int end = record.skipValue(start);
      boolean marked = hasMarkers && nulls.match(record.bytes(), start, end);
      fields.set(field, start, end, marked ? Fields.NULL : kind);
    }
  }

  private void setString(Parsed record, int field) {
    Fields fields = record.fields();
    int start = record.tokenStart() + 1;
    int end = Swar.find(record.bytes(), start, record.to(), QUOTES, BACKSLASHES);
    int kind = Fields.STRING;
    if (record.bytes()[end] == '\\') {
      int written = start;
      start = fields.scratch().size();
      JsonStrings.unescape(record.bytes(), written, record.to(), fields.scratch());
      end = fields.scratch().size();
      kind |= Fields.COPIED;
    }
    fields.set(field, start, end, kind);
    if (hasMarkers && nulls.match(fields.bytes(field), start, end)) {
      fields.set(field, start, end, kind | Fields.NULL);
    } else if (start == end) {
      fields.set(field, start, end, kind | Fields.NULL_UNLESS_TEXT);
    }
  }

  private void putArray(Parsed record, boolean ofJson) {
    Bytes out = record.fields().scratch();
    JsonParser parser = record.parser();
    out.put('{');
    for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
      if (index > 0) {
        out.put(',');
      }
      JsonToken token = parser.currentToken();
      if (token == JsonToken.VALUE_NULL) {
        out.put("NULL");
      } else if (token == JsonToken.START_ARRAY && !ofJson) {
        putArray(record, false);
      } else if (token == JsonToken.VALUE_STRING && !ofJson) {
        int start = record.tokenStart();
        element.truncate(0);
        JsonStrings.unescape(record.bytes(), start + 1, record.to(), element);
        out.putQuoted(element.array(), 0, element.size());
      } else {
        int start = record.tokenStart();
        out.putQuoted(record.bytes(), start, record.skipValue(start));
      }
    }
    out.put('}');
  }
}
