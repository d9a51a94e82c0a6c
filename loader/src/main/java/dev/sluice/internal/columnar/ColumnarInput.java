package dev.sluice.internal.columnar;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.objects.TypedInput;
import dev.sluice.spi.ColumnarFile;
import dev.sluice.spi.ColumnarFormat;
import dev.sluice.spi.FileBytes;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What a load keeps of a file between passes. Its footer is not kept, since there may be thousands.
 *
 * @param bytes roughly the size of its rows once decoded
 */
record ColumnarInput(
    Document document,
    ColumnarFormat format,
    FileBytes content,
    TypedInput typed,
    long rows,
    long bytes) {

  /** {@code shared} gives one object for all equal schemas. */
  static ColumnarInput of(
      Document document, ColumnarFormat format, UnaryOperator<TypedInput.Schema> shared) {
    try {
      FileBytes content = document.parquetBytes();
      if (content == null) {
        throw new Failure(
            document.name() + " is not a Parquet file, and cannot be loaded along with one.",
            Message.of("Load it by itself."));
      }
      ColumnarFile file = format.open(content);
      Map<Integer, String> unreadable = new HashMap<>();
      for (int field = 0; field < file.fields().size(); field++) {
        int index = field;
        file.whyUnreadable(index).ifPresent(why -> unreadable.put(index, why));
      }
      var schema =
          new TypedInput.Schema(
              file.fields(), List.copyOf(document.folderFields().keySet()), unreadable, true);
      var typed = new TypedInput(document.name(), shared.apply(schema));
      return new ColumnarInput(document, format, content, typed, file.rows(), file.bytes());
    } catch (IOException e) {
      throw failure(document, e);
    }
  }

  ColumnarFile.Scan scan(List<Integer> fields) {
    try {
      ColumnarFile file = format.open(content);
      document.requireUnchanged();
      return file.scan(fields);
    } catch (IOException e) {
      throw failure(document, e);
    }
  }

  /** A file that is being written looks damaged, and is not. */
  static Failure failure(Document document, IOException e) {
    document.requireUnchanged();
    return Failure.of("Cannot read " + document.name(), e);
  }
}
