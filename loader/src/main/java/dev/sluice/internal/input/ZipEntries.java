package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Spool;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The files in a zip archive. Each is an input of its own, since each has its own header. */
final class ZipEntries implements Closeable {
  private static final byte[] SIGNATURE = {'P', 'K', 3, 4};

  private final Input archive;
  private final @Nullable Spool copy;
  private final List<ZipArchiveEntry> entries;

  private ZipEntries(Input archive, @Nullable Spool copy) throws IOException {
    this.archive = archive;
    this.copy = copy;
    try (ZipFile zip =
        ZipFile.builder()
            .setSeekableByteChannel(new InputChannel(archive))
            .setCharset(ISO_8859_1)
            .setUseUnicodeExtraFields(false)
            .get()) {
      entries = Collections.list(zip.getEntries());
    } catch (IOException e) {
      if (e.getCause() instanceof ZipException) {
        throw new IOException(
            "it begins as a zip archive or workbook, but is cut off or damaged", e);
      }
      throw e;
    }
  }

  static boolean matches(byte[] start) {
    return start.length >= 4 && Arrays.equals(start, 0, 4, SIGNATURE, 0, 4);
  }

  /** Reads the index of an archive that is seekable. */
  static ZipEntries of(Input archive) throws IOException {
    return new ZipEntries(archive, null);
  }

  /** A zip's index is at its end, so one that arrives as a stream has to be stored first. */
  static ZipEntries copyOf(String name, InputStream archive) throws IOException {
    var copy = new Spool(null);
    try {
      archive.transferTo(copy.appender());
      return new ZipEntries(Input.of(name, copy), copy);
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  /** Returns the files in a seekable input that is an archive of them, or else the input itself. */
  static List<Input> expand(Input whole) throws IOException {
    ZipEntries zip = indexOf(whole);
    return zip == null || zip.isOfficeDocument() ? List.of(whole) : zip.files();
  }

  /** Returns null unless the input is an archive, and seekable. */
  static @Nullable ZipEntries indexOf(Input whole) throws IOException {
    if (!whole.isSeekable()) {
      return null;
    }
    try (InputStream in = whole.open(0, SIGNATURE.length)) {
      return matches(in.readAllBytes()) ? of(whole) : null;
    }
  }

  /** Says whether the entries are the parts of one document. */
  boolean isOfficeDocument() {
    return isOpenDocument() || find("[Content_Types].xml").isPresent();
  }

  boolean isOpenDocument() {
    return find("mimetype").isPresent();
  }

  /** Returns the size of the archive. */
  long size() {
    return archive.size();
  }

  /** Returns the entry with this name in any letter case, which is how a document's parts go. */
  Optional<Input> find(String name) {
    return entries.stream()
        .filter(entry -> entry.getName().equalsIgnoreCase(name))
        .findFirst()
        .map(this::inputOf);
  }

  private List<Input> files() throws IOException {
    List<Input> files =
        entries.stream()
            .filter(entry -> !entry.isDirectory() && Inputs.isData(nameOf(entry)))
            .map(this::inputOf)
            .toList();
    if (files.isEmpty()) {
      throw new ZipException("the archive holds no files");
    }
    return files;
  }

  private Input inputOf(ZipArchiveEntry entry) {
    return new Input(
        archive.name() + "/" + nameOf(entry),
        archive.identity() == null ? null : archive.identity() + "/" + nameOf(entry),
        entry.getSize(),
        true,
        () -> new ZipEntryStream(archive, entry),
        archive.version());
  }

  /** The name as it is stored, which the ledger knows the entry by. Commons mends backslashes. */
  private static String nameOf(ZipArchiveEntry entry) {
    return new String(
        entry.getRawName(), entry.getGeneralPurposeBit().usesUTF8ForNames() ? UTF_8 : ISO_8859_1);
  }

  /** Opens the only file. From then on, even if that fails, the caller need not close this. */
  InputStream openOnlyFile() throws IOException {
    try {
      List<Input> files = files();
      if (files.size() > 1) {
        throw new ZipException("a zip archive of several files must be given as a file");
      }
      return new FilterInputStream(files.getFirst().opener().open()) {
        @Override
        public void close() throws IOException {
          ZipEntries.this.close();
          super.close();
        }
      };
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    if (copy != null) {
      copy.close();
    }
  }
}
