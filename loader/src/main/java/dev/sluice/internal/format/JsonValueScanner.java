package dev.sluice.internal.format;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.input.Lines;

/**
 * Finds the elements of a top-level array, or a run of pretty-printed values, by their brackets.
 * Jackson parses each of them later, on a worker.
 */
final class JsonValueScanner implements RecordScanner {
  private static final String MEND = "Mend the file there";

  private final boolean array;
  private final JsonBrackets brackets = new JsonBrackets();
  private boolean first = true;

  JsonValueScanner(boolean array) {
    this.array = array;
  }

  @Override
  public boolean addRecord(byte[] bytes, int base, int limit, boolean ended, Block block) {
    try {
      boolean added = addValue(bytes, base, limit, ended, block);
      first &= !added;
      return added;
    } catch (RecordError e) {
      // The values before it go first, so that the fault is reported at its own line.
      if (block.count() == 0) {
        throw e;
      }
      return false;
    }
  }

  private boolean addValue(byte[] bytes, int base, int limit, boolean ended, Block block) {
    int from = base + block.length();
    int start = skipSpace(bytes, from, limit);
    if (array && start < limit && bytes[start] != ']') {
      if (bytes[start] != (first ? '[' : ',')) {
        throw RecordError.malformed("a comma or the array's end must follow this value.", MEND);
      }
      start = skipSpace(bytes, start + 1, limit);
    }
    if (array && start < limit && bytes[start] == ']') {
      if (skipSpace(bytes, start + 1, limit) < limit) {
        throw RecordError.malformed(
            "more text follows the end of the array.",
            Message.of("If that is another array of records, use --records %s", ".[]"));
      }
      return false;
    } else if (!array && start == limit) {
      return false;
    }
    brackets.reset();
    int end = brackets.end(bytes, start, limit);
    if (end == JsonBrackets.UNFINISHED) {
      if (ended) {
        throw RecordError.malformed(
            "the JSON ends too early after this point.", "Is the file cut off?");
      }
      return false;
    }
    int line = block.lines() + Lines.count(bytes, from, start);
    block.add(start - base, end - base, line);
    block.extendTo(end - base, line + Lines.count(bytes, start, end));
    return true;
  }

  static int skipSpace(byte[] bytes, int from, int limit) {
    int at = from;
    while (at < limit && (bytes[at] == ' ' || bytes[at] == '\t' || Lines.isBreak(bytes[at]))) {
      at++;
    }
    return at;
  }

  @Override
  public void skipped() {
    first = false;
  }

  @Override
  public String runawayHint() {
    return "Look for a bracket or quote that is never closed";
  }
}
