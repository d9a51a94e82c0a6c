package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.jspecify.annotations.Nullable;

/** An input's content as UTF-8: decompressed, transcoded, and without its byte-order mark. */
final class Text implements ByteSource {
  static final long INFLATER_BYTES = 1 << 18;

  private static final long BZIP2_BYTES = 5 << 20;

  /** The window of zstd's ordinary levels is at most this. */
  private static final long ZSTD_BYTES = 8 << 20;

  /** XZUtils would use the optional xz library, which a named module may be unable to read. */
  private static final byte[] XZ_SIGNATURE = {(byte) 0xFD, '7', 'z', 'X', 'Z', 0};

  private static final int COMPRESSED_BUFFER = 1 << 16;

  /** Enough for a workbook in a zip archive that is sent with gzip, and an end to any nesting. */
  private static final int MOST_LAYERS = 4;

  private static final Map<Charset, byte[]> BYTE_ORDER_MARKS =
      Stream.of(UTF_8, UTF_16LE, UTF_16BE).collect(toMap(charset -> charset, "\uFEFF"::getBytes));

  private final InputStream stream;
  private final Encoding encoding;

  private Text(InputStream stream, Encoding encoding) {
    this.stream = stream;
    this.encoding = encoding;
  }

  /**
   * Adds the bytes taken from the input, before decompression, to {@code consumed}. An office
   * document has no text: it goes to {@code documents}, which closes it.
   */
  static Text open(
      Input input, @Nullable Charset declared, AtomicLong consumed, Consumer<ZipEntries> documents)
      throws IOException {
    InputStream outermost = counted(input.opener().open(), consumed);
    try {
      var content = new Lookahead(outermost);
      long decoderBytes = 0;
      for (int layer = 0; layer < MOST_LAYERS; layer++) {
        if (content.startsWith(OfficeDocuments.COMPOUND_FILE)) {
          throw OfficeDocuments.ofCompoundFile(input.name(), content);
        }
        InputStream inner;
        if (ZipEntries.matches(content.start())) {
          ZipEntries zip = zipOf(input, content, decoderBytes > 0);
          if (zip.isOfficeDocument()) {
            documents.accept(zip);
            return new Text(InputStream.nullInputStream(), Encoding.PLAIN);
          }
          inner = zip.openOnlyFile();
        } else {
          inner = decompress(content);
        }
        if (inner.equals(content)) {
          break;
        }
        outermost = inner;
        byte[] signature = content.start();
        content = new Lookahead(inner);
        decoderBytes += decoderBytes(signature, inner);
      }
      for (Map.Entry<Charset, byte[]> mark : BYTE_ORDER_MARKS.entrySet()) {
        if (content.startsWith(mark.getValue())) {
          content.skipNBytes(mark.getValue().length);
          return decoding(content, new Encoding(mark.getKey(), true, decoderBytes));
        }
      }
      return decoding(
          content, new Encoding(requireNonNullElse(declared, UTF_8), false, decoderBytes));
    } catch (IOException | RuntimeException e) {
      outermost.close();
      throw e;
    }
  }

  /** Only a file on a local disk is read in place, so that any other is fetched once. */
  private static ZipEntries zipOf(Input input, InputStream content, boolean unpacked)
      throws IOException {
    try (content) {
      return !unpacked && input.isSeekable() && input.version() instanceof FileVersion
          ? ZipEntries.of(input)
          : ZipEntries.copyOf(input.name(), content);
    }
  }

  private static Text decoding(InputStream content, Encoding encoding) {
    Charset charset = encoding.charset();
    return new Text(charset.equals(UTF_8) ? content : new Transcoder(content, charset), encoding);
  }

  private static InputStream decompress(Lookahead in) throws IOException {
    byte[] start = in.start();
    if (GzipCompressorInputStream.matches(start, start.length)) {
      return new Members(
          new BufferedInputStream(in, COMPRESSED_BUFFER), GzipCompressorInputStream::new);
    } else if (ZstdUtils.matches(start, start.length)) {
      return new ZstdCompressorInputStream(in);
    } else if (in.startsWith(XZ_SIGNATURE)) {
      return new XzStream(new BufferedInputStream(in, COMPRESSED_BUFFER));
    } else if (BZip2CompressorInputStream.matches(start, start.length)) {
      return new Members(
          new BufferedInputStream(in, COMPRESSED_BUFFER), BZip2CompressorInputStream::new);
    }
    return in;
  }

  private static long decoderBytes(byte[] signature, InputStream begun) {
    if (begun instanceof XzStream xz) {
      return INFLATER_BYTES + xz.dictionaryBytes();
    } else if (ZstdUtils.matches(signature, signature.length)) {
      return ZSTD_BYTES;
    }
    return BZip2CompressorInputStream.matches(signature, signature.length)
        ? BZIP2_BYTES
        : INFLATER_BYTES;
  }

  private static InputStream counted(InputStream raw, AtomicLong consumed) {
    return new FilterInputStream(raw) {
      @Override
      public int read(byte[] into, int at, int most) throws IOException {
        int count = super.read(into, at, most);
        consumed.addAndGet(Math.max(count, 0));
        return count;
      }

      // Decompressors ask this, and a channel over a pipe cannot answer.
      @Override
      public int available() {
        return 0;
      }
    };
  }

  @Override
  public Encoding encoding() {
    return encoding;
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    return stream.read(into, at, most);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
