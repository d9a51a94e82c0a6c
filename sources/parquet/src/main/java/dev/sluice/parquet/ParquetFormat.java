package dev.sluice.parquet;

import dev.sluice.spi.ColumnarFile;
import dev.sluice.spi.ColumnarFormat;
import dev.sluice.spi.FileBytes;
import java.io.IOException;

/** The service by which the loader finds this module. */
public final class ParquetFormat implements ColumnarFormat {
  private final Buffers buffers = new Buffers();

  @Override
  public String name() {
    return "Parquet";
  }

  @Override
  public ColumnarFile open(FileBytes bytes) throws IOException {
    return new ParquetFile(bytes, Footer.read(bytes), buffers);
  }
}
