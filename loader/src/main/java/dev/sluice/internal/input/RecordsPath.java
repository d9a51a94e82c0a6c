package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.options.OptionException;
import java.util.Arrays;

/**
 * Where a JSON document keeps its records.
 *
 * @param keys the way to their array, with dots between the steps; empty for a top-level array
 * @param inArray false if each top-level value is itself a record
 */
public record RecordsPath(String keys, boolean inArray) {
  /** Reads {@code result.items}, also as jq or JSONPath would write it. */
  public static RecordsPath of(String text) {
    if (text.isBlank()) {
      throw new OptionException(
          Message.of("--records needs the path of an array, such as data or result.items."));
    } else if (text.equals(".") || text.equals("$")) {
      return new RecordsPath("", false);
    }
    String keys =
        text.replaceFirst("^\\$(?=[.\\[])", "")
            .replaceAll("\\[\\*?]", "")
            .replaceAll("\\[(\\d+)]", ".$1")
            .replaceFirst("^\\.+", "");
    return new RecordsPath(keys, true);
  }

  /** Returns a document on one line, in which this path leads to the one record. */
  public byte[] enclose(byte[] record) {
    String[] steps = keys.isEmpty() ? new String[0] : keys.split("\\.", -1);
    var out = new Bytes();
    for (String step : steps) {
      byte[] key = step.getBytes(UTF_8);
      out.put('{');
      out.putQuoted(key, 0, key.length);
      out.put(':');
    }
    out.put('[');
    out.put(record, 0, record.length);
    out.put("]" + "}".repeat(steps.length));
    return Arrays.copyOf(out.array(), out.size());
  }

  @Override
  public String toString() {
    return !inArray ? "." : keys.isEmpty() ? ".[]" : keys;
  }
}
