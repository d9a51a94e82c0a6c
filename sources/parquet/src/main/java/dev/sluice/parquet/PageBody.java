package dev.sluice.parquet;

import dev.sluice.spi.ValueSink;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;

/** A page's bytes. Each array of them has spare bytes at its end. */
final class PageBody {
  private static final byte[] NO_BUFFER = {};

  final PageHeader header;
  private final CompressionCodec codec;
  private final byte[] stored;

  PageBody(PageHeader header, CompressionCodec codec, byte[] stored) {
    this.header = header;
    this.stored = stored;
    boolean plain = header.isSetData_page_header_v2() && !header.data_page_header_v2.is_compressed;
    this.codec = plain ? CompressionCodec.UNCOMPRESSED : codec;
  }

  /** Returns the number of values, nulls and empty lists. */
  int entries() {
    return header.isSetData_page_header_v2()
        ? header.data_page_header_v2.num_values
        : header.data_page_header.num_values;
  }

  Encoding encoding() {
    return header.isSetData_page_header_v2()
        ? header.data_page_header_v2.encoding
        : header.data_page_header.encoding;
  }

  boolean usesDictionary() {
    return encoding() == Encoding.RLE_DICTIONARY || encoding() == Encoding.PLAIN_DICTIONARY;
  }

  boolean isCompressed() {
    return codec != CompressionCodec.UNCOMPRESSED;
  }

  /** Returns the length of its content. */
  int length() {
    return isCompressed() ? header.uncompressed_page_size : stored.length - ValueSink.SPARE_BYTES;
  }

  /** Returns the content, for which it uses the buffer if that is large enough. */
  byte[] content(byte[] buffer) {
    if (!isCompressed()) {
      return stored;
    }
    int needed = Math.addExact(length(), ValueSink.SPARE_BYTES);
    byte[] content = buffer.length >= needed ? buffer : new byte[needed];
    DataPageHeaderV2 second = header.data_page_header_v2;
    // The second version leaves its levels uncompressed.
    int levels =
        second == null
            ? 0
            : second.repetition_levels_byte_length + second.definition_levels_byte_length;
    System.arraycopy(stored, 0, content, 0, levels);
    if (length() > levels) {
      Codecs.decompress(codec, stored, levels, header.compressed_page_size, content, length());
    }
    return content;
  }

  byte[] content() {
    return content(NO_BUFFER);
  }

  PageBody decompressed() {
    return new PageBody(header, CompressionCodec.UNCOMPRESSED, content());
  }
}
