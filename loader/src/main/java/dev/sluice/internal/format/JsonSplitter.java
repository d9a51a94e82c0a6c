package dev.sluice.internal.format;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.base.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Splits a JSON object into fields. Jackson checks the syntax; numbers, nested values and strings
 * without escapes are then taken from the record's own bytes, so that they keep every digit.
 */
public final class JsonSplitter implements Splitter {
  private static final long QUOTES = Swar.repeat('"');
  private static final long BACKSLASHES = Swar.repeat('\\');

  private final JsonKeys keys;
  private final FlatJson flat;
  private final NullMarkers nulls;
  private final boolean hasMarkers;
  private final JsonPaths paths;
  private final @Nullable ExtendedJson wrappers;
  private final Utf8 utf8 = new Utf8();
  private final Bytes element = new Bytes();

  public JsonSplitter(JsonKeys keys, List<String> nulls) {
    this(keys, nulls, false);
  }

  /** A strict splitter leaves MongoDB's wrappers as they are. */
  public JsonSplitter(JsonKeys keys, List<String> nulls, boolean strict) {
    this.keys = keys;
    this.paths = keys.paths();
    this.wrappers = strict ? null : new ExtendedJson();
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
    try (JsonParser parser = JsonSyntax.parser(bytes, from, to)) {
      var record = new Parsed(parser, bytes, from, to, fields);
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
          parser.nextToken();
          addValue(record, key, keys.fieldOf(key));
        }
      } else if (parser.currentToken() == JsonToken.START_ARRAY && paths.takesArrays()) {
        for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
          addChild(record, Integer.toString(index), true);
        }
      } else {
        throw noObject(parser);
      }
      if (parser.nextToken() != null) {
        throw RecordError.malformed("more than one JSON value is on this line.", "");
      }
      return true;
    } catch (JacksonException e) {
      throw RecordError.malformed(JsonSyntax.fault("the record", e), "");
    }
  }

  private static RecordError noObject(JsonParser parser) {
    Message whole = Message.of("--columns NAME to store each record whole");
    return RecordError.malformed(
        "the record is not a JSON object.",
        parser.currentToken() != JsonToken.START_ARRAY
            ? Message.of("Use %s", whole)
            : parser.nextToken() == JsonToken.START_OBJECT
                ? Message.of(
                    "Use --records %s if each line is a list of records, or %s", ".[]", whole)
                : Message.of("Use --map %s=COLUMN and so on for its elements, or %s", "0", whole));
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

  /** Takes the value at which the parser stands. */
  private void addValue(Parsed record, String key, int field) {
    if (!paths.isParent(key)) {
      setValue(record, key, field);
    } else if (field < 0) {
      addChildren(record, key, field == JsonKeys.OPENED);
    } else {
      // It is wanted both whole and in parts, and so is parsed twice.
      int start = record.tokenStart();
      setValue(record, key, field);
      try (JsonParser again = JsonSyntax.parser(record.bytes(), start, record.to())) {
        if (record.bytes()[start] == '{' || record.bytes()[start] == '[') {
          again.nextToken();
          addChildren(
              new Parsed(again, record.bytes(), start, record.to(), record.fields()), key, false);
        } else {
          setNullBelow(key, record.fields());
        }
      }
    }
  }

  /** Follows the paths into a value. If it is {@code opened}, nothing else in it may be lost. */
  private void addChildren(Parsed record, String parent, boolean opened) {
    JsonParser parser = record.parser();
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      for (String key = parser.nextName(); key != null; key = parser.nextName()) {
        parser.nextToken();
        addChild(record, parent + "." + key, opened);
      }
    } else if (token == JsonToken.START_ARRAY && paths.hasIndexBelow(parent)) {
      for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
        String bracketed = parent + "[" + index + "]";
        addChild(record, paths.reaches(bracketed) ? bracketed : parent + "." + index, false);
      }
    } else if (token == JsonToken.VALUE_NULL || (!opened && token != JsonToken.START_ARRAY)) {
      setNullBelow(parent, record.fields());
    } else {
      throw RecordError.malformed(
          "the key %s holds %s, so it has no %s."
              .formatted(
                  Words.quoted(parent),
                  token == JsonToken.START_ARRAY ? "an array" : Words.quoted(parser.getString()),
                  Words.quoted(paths.below(parent).getFirst())),
          token == JsonToken.START_ARRAY
              ? Message.of(
                  "Name an element, as in %s.0, or use --records %s for a row from each",
                  parent, parent)
              : "");
    }
  }

  private void addChild(Parsed record, String path, boolean counts) {
    if (counts || paths.reaches(path)) {
      int field = counts || paths.isField(path) ? keys.fieldOf(path) : JsonKeys.IGNORED;
      addValue(record, path, field);
    } else {
      record.parser().skipChildren();
    }
  }

  private void setNullBelow(String parent, Fields fields) {
    for (String path : paths.below(parent)) {
      int field = keys.fieldOf(path);
      fields.addAbsentUpTo(keys.width());
      if (field >= 0 && fields.kind(field) == Fields.ABSENT) {
        fields.set(field, 0, 0, Fields.NULL);
      }
    }
  }

  private void setValue(Parsed record, String key, int field) {
    JsonToken token = record.parser().currentToken();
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
    } else if (token == JsonToken.START_ARRAY && form.isArray()) {
      int start = fields.scratch().size();
      putArray(record, form);
      fields.set(field, start, fields.scratch().size(), Fields.COPIED | Fields.NESTED);
    } else if (form != JsonKeys.Form.JSON && mayBeWrapper(record)) {
      int written = record.tokenStart();
      int start = fields.scratch().size();
      int kind = unwrap(record, form == JsonKeys.Form.BYTES, fields.scratch());
      if (kind == ExtendedJson.NO_WRAPPER) {
        fields.set(field, written, record.tokenStart() + 1, Fields.NESTED);
      } else {
        fields.set(field, start, fields.scratch().size(), kind | Fields.COPIED);
      }
    } else {
      int start = record.tokenStart();
      int kind =
          token.isNumeric() ? Fields.NUMBER : token.isBoolean() ? Fields.BOOLEAN : Fields.NESTED;
      int end = record.skipValue(start);
      boolean marked = hasMarkers && nulls.match(record.bytes(), start, end);
      fields.set(field, start, end, marked ? Fields.NULL : kind);
    }
  }

  private boolean mayBeWrapper(Parsed record) {
    return wrappers != null
        && record.parser().currentToken() == JsonToken.START_OBJECT
        && ExtendedJson.mayBegin(record.bytes(), record.tokenStart(), record.to());
  }

  private int unwrap(Parsed record, boolean asBytes, Bytes out) {
    return requireNonNull(wrappers).unwrap(record.parser(), asBytes, out);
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

  private void putArray(Parsed record, JsonKeys.Form form) {
    boolean ofJson = form == JsonKeys.Form.JSON_ARRAY;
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
        putArray(record, form);
      } else if (token == JsonToken.VALUE_STRING && !ofJson) {
        int start = record.tokenStart();
        element.truncate(0);
        JsonStrings.unescape(record.bytes(), start + 1, record.to(), element);
        out.putQuoted(element.array(), 0, element.size());
      } else if (!ofJson && mayBeWrapper(record)) {
        int start = record.tokenStart();
        element.truncate(0);
        switch (unwrap(record, form == JsonKeys.Form.BYTES_ARRAY, element)) {
          case ExtendedJson.NO_WRAPPER ->
              out.putQuoted(record.bytes(), start, record.tokenStart() + 1);
          case Fields.NULL -> out.put("NULL");
          default -> out.putQuoted(element.array(), 0, element.size());
        }
      } else {
        int start = record.tokenStart();
        out.putQuoted(record.bytes(), start, record.skipValue(start));
      }
    }
    out.put('}');
  }
}
