package dev.sluice;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.OpenKeys;
import dev.sluice.internal.format.RecordCursor;
import dev.sluice.internal.format.SheetSplitter;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.load.FailureReport;
import dev.sluice.internal.report.Reports;
import dev.sluice.options.Setting;
import dev.sluice.options.Wording;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Reject;
import dev.sluice.sink.Pipeline;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Reads inputs as rows of strings, with the loader's own reader and splitters. */
final class RowReader {
  private static final BlockReader.Limits LIMITS =
      new BlockReader.Limits(Integer.MAX_VALUE, 1 << 18, 0);

  /** No table or load is there to set anything on. */
  private static final Wording READING =
      Wording.METHODS.only(
          EnumSet.of(
              Setting.DELIMITER,
              Setting.ENCODING,
              Setting.FORMAT,
              Setting.ESCAPE,
              Setting.HEADER,
              Setting.MAX_RECORD_BYTES,
              Setting.NO_HEADER,
              Setting.NULLS,
              Setting.QUOTE,
              Setting.SHEET,
              Setting.SKIP_LINES,
              Setting.UNQUOTED,
              Setting.WIDTHS));

  private final Document document;
  private final OpenKeys keys = new OpenKeys();
  private final RecordCursor records;
  private final Utf8 utf8 = new Utf8();
  private List<String> names;

  /** The field that is being read. */
  private int field;

  private RowReader(Document document) {
    this.document = document;
    records = document.records(keys);
    names = requireNonNullElse(document.dialect().header(), List.of());
  }

  static void read(Supplier<List<Input>> inputs, ReadSettings settings, Pipeline.Receiver<Row> next)
      throws InterruptedException {
    try (var reader = new BlockReader(LIMITS, settings.limit)) {
      for (Input input : inputs.get()) {
        try (var document = new Document(0, input, settings, () -> {}, !input.rereadable())) {
          document.sniff(null);
          document
              .dialect()
              .preamble()
              .notes()
              .forEach(LoggerFactory.getLogger(RowReader.class)::info);
          var rows = new RowReader(document);
          if (!reader.reachedLimit()) {
            document.fetchAhead();
          }
          reader.open(document, List.of());
          for (Block block = reader.next(); block != null; block = reader.next()) {
            block.skipped().forEach(LoggerFactory.getLogger(RowReader.class)::info);
            rows.emit(block, next);
            reader.recycle(block);
          }
        }
      }
    } catch (Failure e) {
      throw FailureReport.exception(e, CommitStatus.NOTHING, READING);
    }
  }

  private void emit(Block block, Pipeline.Receiver<Row> next) throws InterruptedException {
    try {
      for (records.open(block); records.next(); ) {
        next.accept(row(block.line(records.index())));
      }
    } catch (RecordError e) {
      Reject reject = e.at(document.name(), block.line(records.index()));
      throw new Failure(
          document.sheet() == null
              ? reject
              : Reports.Reject.at(document.placeInSheet(reject.line(), field), reject),
          e.wayOut());
    }
  }

  private Row row(long line) {
    Fields fields = records.fields();
    if (!records.hasRightWidth() || fields.count() > Fields.MOST) {
      throw document.dialect().wrongWidth(fields);
    } else if (keys.width() > names.size()) {
      names = List.copyOf(keys.names());
    }
    List<Optional<String>> values = new ArrayList<>(fields.count());
    for (field = 0; field < fields.count(); field++) {
      SheetSplitter.requireSound(fields, field, "");
      RecordError fault = utf8.check(fields.bytes(field), fields.start(field), fields.end(field));
      if (fault != null) {
        throw fault;
      }
      values.add(
          (fields.kind(field) & (Fields.NULL | Fields.ABSENT)) != 0
              ? Optional.empty()
              : Optional.of(fields.text(field)));
    }
    return new Row(line, names, values);
  }
}
