package dev.sluice;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Fault;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.format.Dialect;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.OpenKeys;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.sink.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Reads inputs as rows of strings, with the loader's own reader and splitters. */
final class RowReader {
  private static final BlockReader.Limits LIMITS =
      new BlockReader.Limits(Integer.MAX_VALUE, 1 << 18, 0);

  private final Document document;
  private final OpenKeys keys = new OpenKeys();
  private final Splitter splitter;
  private final Fields fields = new Fields();
  private final Utf8 utf8 = new Utf8();
  private List<String> names;

  private RowReader(Document document) {
    this.document = document;
    splitter = document.dialect().splitter(document.settings(), keys);
    names = requireNonNullElse(document.dialect().header(), List.of());
  }

  static void read(Supplier<List<Input>> inputs, ReadSettings settings, Pipeline.Receiver<Row> next)
      throws InterruptedException {
    // They are closed together, since the entries of an archive share it.
    List<Document> documents = new ArrayList<>();
    try (var reader = new BlockReader(LIMITS, settings.limit)) {
      for (Input input : inputs.get()) {
        var document = new Document(0, input, settings, () -> {}, !input.rereadable());
        documents.add(document);
        document.sniff(null);
        document
            .dialect()
            .preamble()
            .notes()
            .forEach(LoggerFactory.getLogger(RowReader.class)::info);
        var rows = new RowReader(document);
        reader.open(document, List.of());
        for (Block block = reader.next(); block != null; block = reader.next()) {
          rows.emit(block, next);
          reader.recycle(block);
        }
      }
    } catch (Failure e) {
      throw e.whole();
    } finally {
      documents.forEach(Document::close);
    }
  }

  private void emit(Block block, Pipeline.Receiver<Row> next) throws InterruptedException {
    for (int record = 0; record < block.count(); record++) {
      try {
        if (!splitter.split(block.bytes(), block.start(record), block.end(record), fields)) {
          continue;
        }
        next.accept(row(block.line(record)));
      } catch (Fault e) {
        throw new Failure(e.at(document.name(), block.line(record)), e.wayOut());
      }
    }
  }

  private Row row(long line) {
    Dialect dialect = document.dialect();
    if ((dialect.width() > 0 && fields.count() != dialect.width())
        || fields.count() > Fields.MOST) {
      throw dialect.wrongWidth(fields);
    } else if (keys.width() > names.size()) {
      names = List.copyOf(keys.names());
    }
    List<Optional<String>> values = new ArrayList<>(fields.count());
    for (int field = 0; field < fields.count(); field++) {
      Fault fault = utf8.check(fields.bytes(field), fields.start(field), fields.end(field));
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
