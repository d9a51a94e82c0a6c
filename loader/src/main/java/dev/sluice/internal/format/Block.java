package dev.sluice.internal.format;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.input.Lines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One batch of whole records, as the bytes that were read and where each record lies in them. */
public final class Block {
  private static final int STRIDE = 3;
  private static final long OUTSIZE = Runtime.getRuntime().maxMemory() / 128;

  /** Where a block lies in the load. Offsets count decoded bytes from the first data record. */
  public record Origin(int document, long sequence, long offset, long line, long ordinal) {}

  private byte[] bytes = new byte[0];
  private int[] bounds = new int[STRIDE * 64];
  private Runnable whenRecycled = () -> {};
  private List<String> skipped = List.of();
  private @Nullable Message warning;
  private int count;
  private int length;
  private int lines;
  private Origin origin = new Origin(0, 0, 0, 1, 0);

  void add(int start, int end, int line) {
    int at = STRIDE * count++;
    if (at == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * at);
    }
    bounds[at] = start;
    bounds[at + 1] = end;
    bounds[at + 2] = line;
  }

  /** Makes a record count as an empty line, with a note for the user. */
  void skip(int record, String note) {
    bounds[STRIDE * record + 1] = start(record);
    skipped = skipped.isEmpty() ? new ArrayList<>() : skipped;
    skipped.add(note);
  }

  /** Returns the notes of the lines that are no data. */
  public List<String> skipped() {
    return skipped;
  }

  void warn(Message doubt) {
    warning = doubt;
  }

  /** Returns a doubt about how these records are read. */
  public Optional<Message> warning() {
    return Optional.ofNullable(warning);
  }

  /** Notes how far the records reach, with their line breaks. */
  void extendTo(int newLength, int newLines) {
    length = newLength;
    lines = newLines;
  }

  /**
   * Says whether this holds a record so large that the heap has room for only one such block at a
   * time, and for no buffer that has grown to its size.
   */
  public boolean isOutsize(int batchBytes) {
    return length > Math.max(OUTSIZE, batchBytes);
  }

  /** Runs the action when the block is recycled, on the thread that does it. */
  public void whenRecycled(Runnable action) {
    whenRecycled = action;
  }

  void clear() {
    whenRecycled.run();
    whenRecycled = () -> {};
    skipped = List.of();
    warning = null;
    count = 0;
    extendTo(0, 0);
  }

  void setBytes(byte[] newBytes) {
    bytes = newBytes;
  }

  void setOrigin(Origin newOrigin) {
    origin = newOrigin;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int count() {
    return count;
  }

  public int length() {
    return length;
  }

  public int lines() {
    return lines;
  }

  public Origin origin() {
    return origin;
  }

  public int start(int record) {
    return bounds[STRIDE * record];
  }

  /** Returns where the record's content ends, before its line break. */
  public int end(int record) {
    return bounds[STRIDE * record + 1];
  }

  public long line(int record) {
    return origin.line() + bounds[STRIDE * record + 2];
  }

  /** Returns where the record begins in its input, counted as the origin is. */
  public long offset(int record) {
    return origin.offset() + start(record);
  }

  public long endOffset() {
    return origin.offset() + length;
  }

  /** Returns the record's place in the whole load, for ordering. */
  public long ordinal(int record) {
    return origin.ordinal() + record;
  }

  /** Returns where the record ends with its line break, if it has one. */
  public int endWithBreak(int record) {
    int end = end(record);
    return end < length && Lines.isBreak(bytes[end]) ? Lines.after(bytes, end, length, true) : end;
  }

  public byte[] original(int record) {
    return Arrays.copyOfRange(bytes, start(record), endWithBreak(record));
  }
}
