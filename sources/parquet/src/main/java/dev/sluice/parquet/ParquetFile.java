package dev.sluice.parquet;

import dev.sluice.rows.Field;
import dev.sluice.spi.ColumnarFile;
import dev.sluice.spi.FileBytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;

/** A file whose footer has been read. */
final class ParquetFile implements ColumnarFile {
  private final FileBytes content;
  private final Footer footer;
  private final Buffers buffers;
  private final List<Field> fields = new ArrayList<>();

  ParquetFile(FileBytes content, Footer footer, Buffers buffers) {
    this.buffers = buffers;
    this.content = content;
    this.footer = footer;
    for (Schema.Member member : footer.schema().fields()) {
      Field field = Field.named(member.name());
      fields.add(
          member.whyUnreadable().isPresent()
              ? field
              : member.shape().sqlType().map(field::typed).orElse(field));
    }
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public Optional<String> whyUnreadable(int field) {
    Schema.Member member = footer.schema().fields().get(field);
    Optional<String> why = member.whyUnreadable();
    for (Column column : member.shape().columns()) {
      for (RowGroup group : footer.groups()) {
        why = why.or(() -> whyUnreadable(group.columns.get(column.index())));
      }
    }
    return why;
  }

  private static Optional<String> whyUnreadable(ColumnChunk chunk) {
    if (chunk.isSetCrypto_metadata() || !chunk.isSetMeta_data()) {
      return Optional.of("is encrypted");
    } else if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
      return Optional.of("is stored in another file, " + chunk.file_path);
    }
    return Codecs.reads(chunk.meta_data.codec)
        ? Optional.empty()
        : Optional.of(
            "is compressed with " + chunk.meta_data.codec + ", which Sluice does not read");
  }

  @Override
  public long rows() {
    return footer.groups().stream().mapToLong(group -> group.num_rows).sum();
  }

  @Override
  public long bytes() {
    long stored = footer.groups().stream().mapToLong(group -> group.total_byte_size).sum();
    return Math.max(stored, rows() * footer.schema().columns().size() * Long.BYTES);
  }

  @Override
  public Scan scan(List<Integer> wanted) throws IOException {
    return new ParquetScan(
        content,
        footer,
        buffers,
        wanted.stream().map(field -> footer.schema().fields().get(field).shape()).toList());
  }
}
