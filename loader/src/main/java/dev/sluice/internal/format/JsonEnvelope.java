package dev.sluice.internal.format;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.RecordsPath;
import java.util.LinkedHashSet;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.async.ByteArrayFeeder;
import tools.jackson.core.exc.StreamConstraintsException;

/**
 * Checks all of a document that lies around its records, and says when their array opens. It is fed
 * that array's brackets, and nothing between them.
 */
final class JsonEnvelope {
  private static final int ASTRAY = -1;
  private static final int MOST_NAMED = 5;

  private final RecordsPath path;
  private final int longestValue;
  private final JsonParser parser;
  private final ByteArrayFeeder feeder;

  /** For each open object or array, how much of the path leads to it. */
  private final int[] matched = new int[JsonSyntax.MOST_DEPTH + 2];

  private final Set<String> otherArrays = new LinkedHashSet<>();
  private int depth;
  private boolean found;

  JsonEnvelope(RecordsPath path, int longestValue) {
    this.path = path;
    this.longestValue = longestValue;
    parser = JsonSyntax.fedParser(longestValue);
    feeder = (ByteArrayFeeder) parser.nonBlockingInputFeeder();
  }

  /**
   * Takes bytes of which only the last may be an opening square bracket, and says whether that
   * opens the records' array.
   *
   * @throws RecordError if the document is invalid, or ends without that array
   */
  boolean opensRecords(byte[] bytes, int from, int to) {
    feeder.feedInput(bytes, from, to);
    return takeTokens();
  }

  /** Throws unless the input may end here. */
  void end() {
    if (depth > 0) {
      throw cutOff();
    }
    feeder.endOfInput();
    takeTokens();
  }

  static RecordError cutOff() {
    return RecordError.malformed("the JSON ends too early.", "Is the file cut off?");
  }

  private boolean takeTokens() {
    try {
      boolean opens = false;
      for (JsonToken token = parser.nextToken();
          token != null && token != JsonToken.NOT_AVAILABLE;
          token = parser.nextToken()) {
        opens = take(token);
      }
      return opens;
    } catch (JacksonException e) {
      if (e instanceof StreamConstraintsException
          && e.getOriginalMessage().contains("value length")) {
        throw RecordError.malformed(
            "a value beside the records is longer than " + Words.count(longestValue, "byte") + ".",
            Message.of("Raise --max-record-bytes, and Java's heap if need be"));
      }
      throw RecordError.malformed(JsonSyntax.fault("the document", e), "Mend the file there");
    }
  }

  private boolean take(JsonToken token) {
    boolean records = false;
    if (token == JsonToken.PROPERTY_NAME) {
      return false;
    } else if (token.isStructEnd()) {
      depth--;
    } else {
      TokenStreamContext own = parser.streamReadContext();
      int reached = depth == 0 ? 0 : stepInto(token.isStructStart() ? own.getParent() : own);
      boolean arrived = reached == path.keys().length();
      records = arrived && token == JsonToken.START_ARRAY;
      // Some writers give null for a list with nothing in it.
      found |= records || (arrived && token == JsonToken.VALUE_NULL);
      if (token == JsonToken.START_ARRAY && !found && otherArrays.size() < MOST_NAMED) {
        otherArrays.add(JsonOutline.pathOf(own).toString());
      }
      if (token.isStructStart()) {
        matched[++depth] = arrived ? ASTRAY : reached;
      }
    }
    if (depth == 0) {
      requireFound();
    }
    return records;
  }

  /** A step is a key, which may have dots, or an index. Any other step passes through an array. */
  private int stepInto(TokenStreamContext parent) {
    int from = matched[depth];
    if (from == ASTRAY) {
      return ASTRAY;
    }
    String keys = path.keys();
    int start = from == 0 ? 0 : from + 1;
    String step =
        parent.inArray() ? Integer.toString(parent.getCurrentIndex()) : parent.currentName();
    int end = start + step.length();
    if (keys.startsWith(step, start) && (end == keys.length() || keys.charAt(end) == '.')) {
      return end;
    }
    return parent.inArray() && !keys.substring(start).matches("\\d+(\\..*)?") ? from : ASTRAY;
  }

  private void requireFound() {
    if (!found) {
      throw RecordError.malformed(
          "the document that ends here has no array at " + Words.quoted(path.toString()) + ".",
          otherArrays.isEmpty()
              ? Message.of("It has no array at all. If it is itself a record, leave out --records")
              : Message.of(
                  "Use %s",
                  Message.join(
                      " or ",
                      otherArrays.stream()
                          .map(other -> Message.of("--records %s", other))
                          .toList())));
    }
    found = false;
    otherArrays.clear();
  }
}
