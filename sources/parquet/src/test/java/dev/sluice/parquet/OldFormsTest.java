package dev.sluice.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A file made by hand, as no writer makes one today: old forms of list, bit-packed levels, both
 * meanings of LZ4, and a row that spans three pages. It holds [1], [2, 3, 4], [] and [5].
 */
class OldFormsTest extends ParquetFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bare    | 1 | {2,3,4}
          element | 2 | {2,3,4}
          bag     | 3 | {2,3,4}
          array   | 1 | [{"x": 2}, {"x": 3}, {"x": 4}]
          n_tuple | 9 | [{"x": 2}, {"x": 3}, {"x": 4}]
          """)
  void listsAreReadByTheRulesForOldFiles(String form, int batchSize, String second)
      throws IOException {
    var file = new ByteArrayInputStream(fileOf(elementsOf(form)));

    loader(Source.of(file, "old")).into(T.create()).workers(1).batchSize(batchSize).run();

    List<String> rows = db.rows("SELECT n FROM t ORDER BY ctid");
    assertThat(rows.get(1)).isEqualTo(second);
    assertThat(rows).map(row -> row.replaceAll("\\D", "")).containsExactly("1", "234", "", "5");
  }

  private static List<SchemaElement> elementsOf(String form) {
    SchemaElement list = new SchemaElement("n").setRepetition_type(REQUIRED).setNum_children(1);
    list.setConverted_type(ConvertedType.LIST);
    return switch (form) {
      case "bare" -> List.of(integer("n").setRepetition_type(REPEATED));
      case "element" -> List.of(list, integer("x").setRepetition_type(REPEATED));
      default ->
          List.of(
              list,
              new SchemaElement(form).setRepetition_type(REPEATED).setNum_children(1),
              integer("x").setRepetition_type(REQUIRED));
    };
  }

  private static SchemaElement integer(String name) {
    return new SchemaElement(name).setType(Type.INT32);
  }

  private static byte[] fileOf(List<SchemaElement> field) throws IOException {
    var out = new ByteArrayOutputStream();
    out.write("PAR1".getBytes(US_ASCII));
    writePage(out, true, 2, 0b0000_0000, 0b1100_0000, 1, 2);
    writePage(out, false, 1, 0b1000_0000, 0b1000_0000, 3);
    writePage(out, true, 3, 0b1000_0000, 0b1010_0000, 4, 5);
    int start = out.size();
    var chunk =
        new ColumnMetaData(
            Type.INT32, List.of(), List.of("n"), CompressionCodec.LZ4, 6, start, start - 4, 4);
    List<SchemaElement> schema = new ArrayList<>(field);
    schema.addFirst(new SchemaElement("root").setNum_children(1));
    var group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), start, 4);
    Util.writeFileMetaData(new FileMetaData(1, schema, 4, List.of(group)), out);
    out.write(ByteBuffer.allocate(4).putInt(Integer.reverseBytes(out.size() - start)).array());
    out.write("PAR1".getBytes(US_ASCII));
    return out.toByteArray();
  }

  private static void writePage(
      ByteArrayOutputStream out,
      boolean hadoop,
      int entries,
      int repetitions,
      int definitions,
      int... values)
      throws IOException {
    ByteBuffer content = ByteBuffer.allocate(2 + 4 * values.length);
    content.order(ByteOrder.LITTLE_ENDIAN);
    content.put((byte) repetitions).put((byte) definitions);
    Arrays.stream(values).forEach(content::putInt);
    byte[] stored = LZ4Factory.safeInstance().fastCompressor().compress(content.array());
    if (hadoop) {
      ByteBuffer frame = ByteBuffer.allocate(8 + stored.length);
      stored = frame.putInt(content.capacity()).putInt(stored.length).put(stored).array();
    }
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, content.capacity(), stored.length)
            .setData_page_header(
                new DataPageHeader(
                    entries, Encoding.PLAIN, Encoding.BIT_PACKED, Encoding.BIT_PACKED)),
        out);
    out.write(stored);
  }
}
