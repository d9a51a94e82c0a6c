package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Opens the entries of one archive, whose index it reads once for all of them. */
final class ZipArchive {
  private final Path file;
  private @Nullable ZipFile zip;

  ZipArchive(Path file) {
    this.file = file;
  }

  Input.Opener opener(ZipEntry entry) {
    return new Input.Opener() {
      @Override
      public InputStream open() throws IOException {
        return checked(entry);
      }

      @Override
      public void release() {
        close();
      }
    };
  }

  /** ZipFile does not compare checksums by itself. */
  private synchronized InputStream checked(ZipEntry entry) throws IOException {
    if (zip == null) {
      zip = new ZipFile(file.toFile(), ISO_8859_1);
    }
    return new CheckedInputStream(zip.getInputStream(entry), new CRC32()) {
      @Override
      public int read(byte[] into, int at, int most) throws IOException {
        int count = super.read(into, at, most);
        if (count < 0 && getChecksum().getValue() != entry.getCrc()) {
          throw new ZipException("the archive is damaged (wrong checksum)");
        }
        return count;
      }
    };
  }

  private synchronized void close() {
    try {
      if (zip != null) {
        zip.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(ZipArchive.class).debug("Could not close {}", file, e);
    }
    zip = null;
  }
}
