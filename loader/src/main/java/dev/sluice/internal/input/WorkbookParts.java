package dev.sluice.internal.input;

import dev.sluice.internal.base.Words;
import dev.sluice.spi.WorkbookException;
import dev.sluice.spi.WorkbookReader.Parts;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;

/** The parts of a workbook, none of which may unpack to far more than the whole file's size. */
final class WorkbookParts implements Parts, Closeable {
  private static final long ALWAYS_ALLOWED_BYTES = 256 << 20;
  private static final int MOST_GROWTH = 200;

  private final ZipEntries zip;
  private final Window.Checkpoint checkpoint;

  WorkbookParts(ZipEntries zip, Window.Checkpoint checkpoint) {
    this.zip = zip;
    this.checkpoint = checkpoint;
  }

  long packedSize() {
    return zip.size();
  }

  void requireWithinLimit(long unpacked) throws WorkbookException {
    long limit = Math.max(ALWAYS_ALLOWED_BYTES, MOST_GROWTH * zip.size());
    if (unpacked > limit) {
      throw new WorkbookException(
          "unpacks to more than %s, the limit for a workbook of %s."
              .formatted(Words.count(limit, "byte"), Words.count(zip.size(), "byte")),
          "If you trust it, save the sheet as CSV and load that.");
    }
  }

  @Override
  public OptionalLong size(String name) {
    return zip.find(name).map(part -> OptionalLong.of(part.size())).orElse(OptionalLong.empty());
  }

  @Override
  public InputStream open(String name) throws IOException {
    Input part = zip.find(name).orElseThrow(() -> new IOException(name + " is missing"));
    // An entry is never read past the size that it states.
    requireWithinLimit(part.size());
    return new FilterInputStream(part.opener().open()) {
      @Override
      public int read(byte[] into, int at, int most) throws IOException {
        // Much XML can pass between two cells.
        checkpoint.check();
        return super.read(into, at, most);
      }
    };
  }

  @Override
  public void close() {
    zip.close();
  }
}
