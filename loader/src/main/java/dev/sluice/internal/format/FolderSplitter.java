package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds the values in an input's folder names to each record that another splitter has split. */
public final class FolderSplitter {
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+(E-?\\d+)?)?");

  /** What goes into a field of every record. */
  public record Value(int field, @Nullable String text) {}

  private final Bytes texts = new Bytes();
  private final int[] fields;
  private final int[] kinds;
  private final int[] bounds;

  private FolderSplitter(List<Value> values) {
    fields = values.stream().mapToInt(Value::field).toArray();
    kinds = values.stream().mapToInt(value -> kindOf(value.text())).toArray();
    bounds = new int[values.size() + 1];
    for (int index = 0; index < values.size(); index++) {
      String text = values.get(index).text();
      texts.put(text == null ? "" : text);
      bounds[index + 1] = texts.size();
    }
  }

  /** A folder's number has a decimal point, whatever the files in it have. */
  public static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  private static int kindOf(@Nullable String text) {
    if (text == null) {
      return Fields.NULL;
    }
    return Fields.COPIED
        | (text.isEmpty() ? Fields.NULL_UNLESS_TEXT : isNumber(text) ? Fields.NUMBER : 0);
  }

  /**
   * Puts the values after the fields of each record that has {@code width} of them. They are not
   * counted, so that a record's width stays its own.
   */
  public static Splitter appending(Splitter own, int width, List<Value> values) {
    var folders = new FolderSplitter(values);
    if (own instanceof OrderedSplitter ordered) {
      return (OrderedSplitter)
          (bytes, from, to, sink) ->
              ordered.splitInto(bytes, from, to, sink) && folders.append(sink, width);
    }
    return (bytes, from, to, sink) ->
        own.split(bytes, from, to, sink) && folders.append(sink, width);
  }

  /** Puts the values in the place of the keys that a JSON record lacks. */
  public static Splitter filling(Splitter own, List<Value> values) {
    var folders = new FolderSplitter(values);
    return (bytes, from, to, sink) -> own.split(bytes, from, to, sink) && folders.fill(sink);
  }

  private boolean append(FieldSink sink, int width) {
    if (sink.count() == width) {
      int start = copyTo(sink);
      for (int index = 0; index < fields.length; index++) {
        sink.take(fields[index], start + bounds[index], start + bounds[index + 1], kinds[index]);
      }
    }
    return true;
  }

  private boolean fill(Fields record) {
    int start = copyTo(record);
    for (int index = 0; index < fields.length; index++) {
      if (record.kind(fields[index]) == Fields.ABSENT) {
        record.set(fields[index], start + bounds[index], start + bounds[index + 1], kinds[index]);
      }
    }
    return true;
  }

  private int copyTo(FieldSink sink) {
    int start = sink.scratch().size();
    sink.scratch().putPadded(texts.array(), 0, texts.size());
    return start;
  }
}
