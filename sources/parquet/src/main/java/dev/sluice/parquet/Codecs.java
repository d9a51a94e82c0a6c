package dev.sluice.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** Decompresses pages. A codec's library is loaded only when a file needs it. */
final class Codecs {
  private static final int GZIP_BUFFER = 1 << 16;
  private static final int HADOOP_HEADER = 2 * Integer.BYTES;

  private Codecs() {}

  static boolean reads(CompressionCodec codec) {
    return codec != CompressionCodec.LZO;
  }

  /** Fills {@code out} from {@code start} up to {@code end}, from {@code in} at the same start. */
  static void decompress(
      CompressionCodec codec, byte[] in, int start, int inEnd, byte[] out, int end) {
    int stored = inEnd - start;
    int wanted = end - start;
    long got;
    try {
      got =
          switch (codec) {
            // Snappy writes as much as the page says, wherever the array ends.
            case SNAPPY ->
                Snappy.uncompressedLength(in, start, stored) == wanted
                    ? Snappy.uncompress(in, start, stored, out, start)
                    : -1;
            case ZSTD -> Zstd.decompressByteArray(out, start, wanted, in, start, stored);
            case LZ4_RAW -> lz4(in, start, stored, out, start, wanted);
            case LZ4 -> oldLz4(in, start, inEnd, out, end);
            case GZIP, BROTLI -> {
              try (InputStream stream = open(codec, new ByteArrayInputStream(in, start, stored))) {
                int count = stream.readNBytes(out, start, wanted);
                // Only at its end does gzip check its own checksum.
                yield stream.read() < 0 ? count : -1;
              }
            }
            case UNCOMPRESSED, LZO -> throw new AssertionError(codec);
          };
    } catch (IOException | RuntimeException e) {
      var damage = new Damage("a page cannot be decompressed");
      damage.initCause(e);
      throw damage;
    }
    Damage.check(got == wanted, "a page is not of the size that its header gives");
  }

  private static InputStream open(CompressionCodec codec, InputStream stored) throws IOException {
    return codec == CompressionCodec.GZIP
        ? new GZIPInputStream(stored, GZIP_BUFFER)
        : Brotli.open(stored);
  }

  /** In a class of its own, or verifying this one would load it. */
  private static final class Brotli {
    static InputStream open(InputStream stored) throws IOException {
      return new BrotliInputStream(stored);
    }
  }

  private static int lz4(byte[] in, int from, int length, byte[] out, int at, int most) {
    return LZ4Factory.safeInstance().safeDecompressor().decompress(in, from, length, out, at, most);
  }

  /** Writers took this codec to mean either Hadoop's frames or a bare block. */
  private static int oldLz4(byte[] in, int start, int inEnd, byte[] out, int end) {
    ByteBuffer frames = ByteBuffer.wrap(in);
    int first = frames.getInt(start);
    int firstStored = frames.getInt(start + Integer.BYTES);
    if (first <= 0 || first > end - start || firstStored <= 0 || firstStored > inEnd - start) {
      return lz4(in, start, inEnd - start, out, start, end - start);
    }
    int at = start;
    for (int from = start; inEnd - from > HADOOP_HEADER; ) {
      // A frame gives its size, and then that of each of its blocks before the block.
      int frameEnd = at + frames.getInt(from);
      from += Integer.BYTES;
      while (at < frameEnd) {
        int stored = frames.getInt(from);
        at += lz4(in, from + Integer.BYTES, stored, out, at, end - at);
        from += Integer.BYTES + stored;
      }
    }
    return at - start;
  }
}
