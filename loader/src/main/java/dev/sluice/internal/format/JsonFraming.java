package dev.sluice.internal.format;

import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.Dialect.Framing;
import dev.sluice.internal.input.Lines;
import dev.sluice.internal.input.Window;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** Tells from an input's first bytes how its JSON values follow each other. */
final class JsonFraming {
  /** A line of JSON Lines that is cut short can pass for a value over fewer line breaks. */
  private static final int DOUBTFUL_LINES = 3;

  private JsonFraming() {}

  static Framing of(Window head) {
    byte[] bytes = head.bytes();
    int limit = head.start() + head.available();
    int first = JsonValueScanner.skipSpace(bytes, head.start(), limit);
    if (first < limit && bytes[first] == '[' && !isArrayOnEachLine(bytes, first, limit)) {
      return Framing.ARRAY;
    }
    var brackets = new JsonBrackets();
    for (int at = first; at < limit; ) {
      int lineEnd = Swar.find(bytes, at, limit, Swar.LF, Swar.CR);
      brackets.reset();
      if (lineEnd < limit && brackets.end(bytes, at, lineEnd + 1) == JsonBrackets.UNFINISHED) {
        boolean opensAlone =
            at == first && JsonValueScanner.skipSpace(bytes, at + 1, lineEnd) == lineEnd;
        return (opensAlone && bytes[at] == '{') || goesOn(bytes, at, limit, head.ended())
            ? Framing.SEQUENCE
            : Framing.LINES;
      }
      at = JsonValueScanner.skipSpace(bytes, lineEnd, limit);
    }
    return Framing.LINES;
  }

  private static boolean isArrayOnEachLine(byte[] bytes, int from, int limit) {
    int lineEnd = Swar.find(bytes, from, limit, Swar.LF, Swar.CR);
    int next = JsonValueScanner.skipSpace(bytes, lineEnd, limit);
    return next < limit
        && bytes[next] == '['
        && new JsonBrackets().end(bytes, from, lineEnd) != JsonBrackets.UNFINISHED;
  }

  /** Says whether a value that is open at the end of its line goes on as valid JSON. */
  private static boolean goesOn(byte[] bytes, int from, int limit, boolean ended) {
    try (JsonParser parser = JsonSyntax.parser(bytes, from, limit)) {
      parser.nextToken();
      parser.skipChildren();
      return true;
    } catch (JacksonException e) {
      int reached = e.getLocation() == null ? from : from + (int) e.getLocation().getByteOffset();
      int lines = Lines.count(bytes, from, Math.min(reached, limit));
      // The first bytes may end inside a long value.
      return lines >= DOUBTFUL_LINES || (!ended && JsonSyntax.isAtEnd(e, limit - from));
    }
  }
}
