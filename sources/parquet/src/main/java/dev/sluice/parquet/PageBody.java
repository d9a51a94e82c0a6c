package dev.sluice.parquet;

import dev.sluice.spi.ValueSink;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;

/** A page's bytes. Each array of them has spare bytes at its end. */
final class PageBody {
  final PageHeader header;

  /** Keeps the stored bytes from going back to their pool. */
  final Lease lease;

  private final CompressionCodec codec;
  private final byte[] stored;
  private final int length;
  private final Buffers buffers;

  PageBody(PageHeader header, CompressionCodec codec, byte[] stored, Buffers buffers) {
    this(header, codec, stored, header.compressed_page_size, buffers);
  }

  private PageBody(
      PageHeader header, CompressionCodec codec, byte[] stored, int storedLength, Buffers buffers) {
    this.header = header;
    this.stored = stored;
    this.buffers = buffers;
    boolean plain = header.isSetData_page_header_v2() && !header.data_page_header_v2.is_compressed;
    this.codec = plain ? CompressionCodec.UNCOMPRESSED : codec;
    length = isCompressed() ? header.uncompressed_page_size : storedLength;
    lease = new Lease(() -> buffers.bytes.give(stored));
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

  private boolean isCompressed() {
    return codec != CompressionCodec.UNCOMPRESSED;
  }

  /** Returns the length of its content. */
  int length() {
    return length;
  }

  /** Returns the content of a page that is {@link #decompressed}. */
  byte[] content() {
    return stored;
  }

  PageBody retained() {
    lease.retain();
    return this;
  }

  /** Returns the page without compression, which the caller releases as well as this one. */
  PageBody decompressed() {
    if (!isCompressed()) {
      return retained();
    }
    DataPageHeaderV2 second = header.data_page_header_v2;
    // The second version leaves its levels uncompressed.
    int levels =
        second == null
            ? 0
            : second.repetition_levels_byte_length + second.definition_levels_byte_length;
    Damage.check(levels <= header.compressed_page_size, "a page is shorter than its levels");
    byte[] content = buffers.bytes.take(Math.addExact(length, ValueSink.SPARE_BYTES));
    System.arraycopy(stored, 0, content, 0, levels);
    if (length > levels) {
      Codecs.decompress(codec, stored, levels, header.compressed_page_size, content, length);
    }
    return new PageBody(header, CompressionCodec.UNCOMPRESSED, content, length, buffers);
  }
}
