package dev.sluice.internal.input;

import dev.sluice.internal.base.BulkInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;

/**
 * The content of one zip entry, held to its size and checksum. It opens the archive for itself: the
 * JDK's ZipFile lacks Deflate64, and that of Commons shares a channel, which an interrupt closes.
 */
final class ZipEntryStream extends BulkInputStream {
  private static final int BUFFER = 1 << 16;

  private final InputStream content;
  private final long expectedChecksum;
  private final CRC32 checksum = new CRC32();
  private long left;

  ZipEntryStream(Input archive, ZipArchiveEntry entry) throws IOException {
    expectedChecksum = entry.getCrc();
    left = entry.getSize();
    InputStream raw = archive.open(entry.getDataOffset(), Long.MAX_VALUE);
    try {
      content = decompress(raw, entry);
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  private static InputStream decompress(InputStream raw, ZipArchiveEntry entry) throws IOException {
    int method = entry.getMethod();
    if (entry.getGeneralPurposeBit().usesEncryption()) {
      throw new ZipException("it is encrypted, so unpack it first");
    } else if (method == ZipMethod.STORED.getCode()) {
      return raw;
    } else if (method == ZipMethod.ENHANCED_DEFLATED.getCode()) {
      return new Deflate64CompressorInputStream(new BufferedInputStream(raw, BUFFER));
    } else if (method == ZipMethod.BZIP2.getCode()) {
      return new BZip2CompressorInputStream(new BufferedInputStream(raw, BUFFER));
    } else if (method != ZipMethod.DEFLATED.getCode()) {
      throw new ZipException("it is packed with zip method " + method + ", so unpack it first");
    }
    return new InflaterInputStream(raw, new Inflater(true), BUFFER) {
      @Override
      public void close() throws IOException {
        inf.end();
        super.close();
      }
    };
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    int count = left == 0 ? -1 : content.read(into, at, (int) Math.min(most, left));
    if (count >= 0) {
      checksum.update(into, at, count);
      left -= count;
    } else if (left > 0 || checksum.getValue() != expectedChecksum) {
      throw new ZipException("the archive is damaged (wrong checksum)");
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    content.close();
  }
}
