package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** The fields of one record, kept so that they can be read in any order. */
public final class Fields extends FieldSink {
  /** The bytes are in the scratch buffer, because they had to be unescaped. */
  public static final int COPIED = 1;

  public static final int NULL = 2;

  /** Empty, or a quoted null marker: NULL unless the column holds text. */
  public static final int NULL_UNLESS_TEXT = 4;

  /** A JSON key that the record lacks. */
  public static final int ABSENT = 8;

  public static final int NUMBER = 16;
  public static final int BOOLEAN = 32;
  public static final int NESTED = 64;
  public static final int STRING = 128;

  /** A cell that holds a length of time. */
  public static final int DURATION = 256;

  static final int ERROR_VALUE = 512;
  static final int UNCALCULATED = 1024;
  static final int IMPOSSIBLE_DATE = 2048;

  /** A string that spells bytes in hex. */
  public static final int BINARY = 4096;

  /** A cell whose text says what is wrong with it, and is no value. */
  public static final int UNSOUND = ERROR_VALUE | UNCALCULATED | IMPOSSIBLE_DATE;

  public static final int NO_VALUE = NULL | NULL_UNLESS_TEXT | ABSENT;

  /** Fields past this are counted but not kept, so that memory does not follow a bad record. */
  public static final int MOST = 10_000;

  private static final int EXCERPT_BYTES = 4096;

  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int[] kinds = new int[16];

  void resetAsAbsent(byte[] record, int width) {
    reset(record);
    addAbsentUpTo(width);
  }

  void addAbsentUpTo(int width) {
    while (count() < width) {
      add(0, 0, ABSENT);
    }
  }

  @Override
  protected void take(int field, int start, int end, int kind) {
    if (field < kinds.length || grow()) {
      set(field, start, end, kind);
    }
  }

  private boolean grow() {
    if (kinds.length > MOST) {
      return false;
    }
    starts = Arrays.copyOf(starts, 2 * starts.length);
    ends = Arrays.copyOf(ends, starts.length);
    kinds = Arrays.copyOf(kinds, starts.length);
    return true;
  }

  void set(int field, int start, int end, int kind) {
    starts[field] = start;
    ends[field] = end;
    kinds[field] = kind;
  }

  public byte[] bytes(int field) {
    return holderOf(kinds[field]);
  }

  public int start(int field) {
    return starts[field];
  }

  public int end(int field) {
    return ends[field];
  }

  public int kind(int field) {
    return kinds[field];
  }

  public boolean hasValue(int field) {
    return (kinds[field] & NO_VALUE) == 0;
  }

  List<String> texts(IntFunction<String> textOf) {
    String[] texts = new String[Math.min(count(), MOST)];
    Arrays.setAll(texts, textOf);
    return List.of(texts);
  }

  /** Returns more of the field than any message shows, but not all of a very long one. */
  public String excerpt(int field) {
    int length = Math.min(ends[field] - starts[field], EXCERPT_BYTES);
    return new String(bytes(field), starts[field], length, UTF_8);
  }

  public String text(int field) {
    return new String(bytes(field), starts[field], ends[field] - starts[field], UTF_8);
  }
}
