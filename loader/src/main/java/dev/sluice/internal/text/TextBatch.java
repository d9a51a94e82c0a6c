package dev.sluice.internal.text;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.source.RecordBatch;

/** A block of text as a batch. */
record TextBatch(Block block, Document document, BlockReader reader) implements RecordBatch {
  @Override
  public long sequence() {
    return block.origin().sequence();
  }

  @Override
  public int size() {
    return block.count();
  }

  @Override
  public int bytes() {
    return block.length();
  }

  @Override
  public boolean isOutsize(int batchBytes) {
    return block.isOutsize(batchBytes);
  }

  @Override
  public String place() {
    return document.place(block.line(0)) + " to " + Words.count(block.line(block.count() - 1));
  }

  @Override
  public void release() {
    reader.recycle(block);
  }
}
