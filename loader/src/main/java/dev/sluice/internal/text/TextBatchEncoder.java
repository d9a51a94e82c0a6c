package dev.sluice.internal.text;

import dev.sluice.internal.base.Fault;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Converter;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Span;
import dev.sluice.internal.mapping.Layouts;
import dev.sluice.internal.source.BatchEncoder;
import dev.sluice.internal.source.RecordBatch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes blocks of text. */
final class TextBatchEncoder implements BatchEncoder {
  private final Layouts layouts;
  private final Converter converter;
  private Block block = new Block();

  TextBatchEncoder(Layouts layouts, Converter converter) {
    this.layouts = layouts;
    this.converter = converter;
  }

  @Override
  public void encodeStrictly(RecordBatch batch, boolean mayBeBinary) {
    block = ((TextBatch) batch).block();
    converter.convertStrictly(block, mayBeBinary);
  }

  @Override
  public void encodeLeniently(RecordBatch batch, Converter.Judge judge, boolean doubtsAll) {
    block = ((TextBatch) batch).block();
    converter.convertLeniently(block, judge, doubtsAll);
  }

  @Override
  public Payload payload() {
    return converter.payload();
  }

  @Override
  public boolean isSparse() {
    return layouts.of(block.origin().document()).sparse();
  }

  @Override
  public int blank() {
    return converter.blank();
  }

  @Override
  public void rejectRows(Map<Integer, Fault> byRow) {
    converter.rejectRows(byRow);
  }

  @Override
  public List<BadRecord> badRecords() {
    return converter.badRecords(block);
  }

  @Override
  public BadRecord badRecord(int record, Fault fault) {
    return converter.badRecord(block, record, fault);
  }

  @Override
  public @Nullable Fault findBadValue(int record, Converter.Judge judge) {
    return converter.findBadValue(block, record, judge);
  }

  @Override
  public Span span() {
    return Span.of(
        block, layouts.of(block.origin().document()).document().dialect(), block.count() - blank());
  }
}
