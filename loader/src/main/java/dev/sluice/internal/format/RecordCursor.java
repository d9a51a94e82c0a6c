package dev.sluice.internal.format;

import dev.sluice.internal.base.RecordError;

/** Steps through the records of a block that are not blank, and splits each. For one thread. */
public final class RecordCursor {
  private final Splitter splitter;
  private final int width;
  private final Fields fields = new Fields();
  private Block block = new Block();
  private int index;

  /** A well-formed record has {@code width} fields, unless that is 0. */
  public RecordCursor(Splitter splitter, int width) {
    this.splitter = splitter;
    this.width = width;
  }

  public void open(Block next) {
    open(next, 0);
  }

  public void open(Block next, int firstRecord) {
    block = next;
    index = firstRecord - 1;
  }

  /**
   * Moves to the next record, or returns false at the block's end.
   *
   * @throws RecordError if the record cannot be split; the next call goes on after it
   */
  public boolean next() {
    while (++index < block.count()) {
      if (splitter.split(block.bytes(), block.start(index), block.end(index), fields)) {
        return true;
      }
    }
    // A cursor may be kept long after its block, and must not keep that block's memory.
    fields.release();
    return false;
  }

  /** As {@link #next}, but passes over malformed records, which the load reports in its turn. */
  public boolean nextWellFormed() {
    while (true) {
      try {
        if (!next()) {
          return false;
        } else if (hasRightWidth()) {
          return true;
        }
      } catch (RecordError e) {
        // On to the next.
      }
    }
  }

  public boolean hasRightWidth() {
    return width == 0 || fields.count() == width;
  }

  /** Returns the record's index in its block. */
  public int index() {
    return index;
  }

  public Fields fields() {
    return fields;
  }
}
