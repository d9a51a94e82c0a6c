package dev.sluice.internal.text;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.UncheckedValue;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.RecordEncoder;
import dev.sluice.internal.source.Span;
import dev.sluice.options.Format;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes the records of blocks, each by the layout of its input. */
final class BlockEncoder implements RecordEncoder {
  private final Layouts layouts;
  private final WireFormat wire;
  private final int batchBytes;
  private final Utf8 utf8 = new Utf8();
  private Payload payload;
  private Block block = new Block();
  private @Nullable RowEncoder current;
  private @Nullable Boolean mayHoldBadBytes;

  BlockEncoder(Layouts layouts, WireFormat wire, int batchBytes) {
    this.layouts = layouts;
    this.wire = wire;
    this.batchBytes = batchBytes;
    this.payload = Payload.forBatchesOf(batchBytes);
  }

  @Override
  public Payload open(RecordBatch batch) {
    block = ((TextBatch) batch).block();
    mayHoldBadBytes = null;
    Layout layout = layouts.of(block.origin().document());
    if (block.isOutsize(batchBytes)) {
      dropBuffers();
      payload = new Payload(Integer.MAX_VALUE);
      payload.bytes().reserve(block.length());
      block.whenRecycled(this::dropBuffers);
    }
    if (current == null || !current.layout().document().equals(layout.document())) {
      current = new RowEncoder(layout, wire, payload);
    }
    return payload;
  }

  private void dropBuffers() {
    current = null;
    payload = Payload.forBatchesOf(batchBytes);
  }

  private RowEncoder rows() {
    return requireNonNull(current);
  }

  private Document document() {
    return rows().layout().document();
  }

  @Override
  public boolean canBeBinary() {
    return rows().canBeBinary();
  }

  @Override
  public boolean hasUnjudgedTypes() {
    return rows().hasUnjudgedTypes();
  }

  @Override
  public boolean isSparse() {
    return rows().layout().sparse();
  }

  @Override
  public void start(boolean binary) {
    rows().startBatch(binary);
  }

  @Override
  public Outcome encode(int record) {
    return rows().encode(block, record);
  }

  @Override
  public void requireText(int record) {
    if (mayHoldBadBytes == null) {
      // An escape can make a NUL or a stray byte out of good text.
      boolean escapes =
          document().dialect().format() != Format.CSV
              && Swar.find(block.bytes(), 0, block.length(), Swar.repeat('\\')) < block.length();
      mayHoldBadBytes = escapes || utf8.check(block.bytes(), 0, block.length()) != null;
    }
    if (mayHoldBadBytes) {
      rows().requireText(block, record, utf8);
    }
  }

  @Override
  public List<UncheckedValue> doubts(int record, boolean unjudgedToo) {
    return rows().doubts(block, record, unjudgedToo, utf8);
  }

  @Override
  public @Nullable String textOf(int record, String column) {
    return rows().textOf(block, record, column, utf8);
  }

  @Override
  public void passOver(int record) {
    rows().witness(block, record);
  }

  @Override
  public BadRecord badRecord(int record, RecordError fault) {
    return new BadRecord(
        document().index(),
        block.ordinal(record),
        block.original(record),
        fault.at(document().name(), block.line(record)),
        fault.wayOut());
  }

  @Override
  public Span span(int blank) {
    return TextSpans.of(block, rows().layout(), block.count() - blank);
  }
}
