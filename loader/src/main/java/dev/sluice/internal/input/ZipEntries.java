package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Presents each file in a zip archive as an input of its own, since each has its own header. */
final class ZipEntries {
  private static final byte[] SIGNATURE = {'P', 'K', 3, 4};

  private ZipEntries() {}

  static boolean matches(byte[] start) {
    return start.length >= 4 && Arrays.equals(start, 0, 4, SIGNATURE, 0, 4);
  }

  static List<Input> expand(Path file, Input whole) throws IOException {
    if (!whole.rereadable()) {
      return List.of(whole);
    }
    try (InputStream in = whole.opener().open()) {
      if (!matches(in.readNBytes(SIGNATURE.length))) {
        return List.of(whole);
      }
    }
    try (ZipFile zip =
        ZipFile.builder()
            .setPath(file)
            .setCharset(ISO_8859_1)
            .setUseUnicodeExtraFields(false)
            .get()) {
      if (zip.getEntry("[Content_Types].xml") != null || zip.getEntry("mimetype") != null) {
        throw new Failure(whole.name() + " is an office document.", "Save it as CSV first.");
      }
      List<Input> entries =
          Collections.list(zip.getEntries()).stream()
              .filter(entry -> !entry.isDirectory() && Inputs.isData(nameOf(entry)))
              .map(entry ->
                  new Input(
                      whole.name() + "/" + nameOf(entry),
                      whole.identity() + "/" + nameOf(entry),
                      entry.getSize(),
                      true,
                      () -> new ZipEntryStream(file, entry),
                      whole.version()))
              .toList();
      if (entries.isEmpty()) {
        throw new ZipException("the archive holds no files");
      }
      return entries;
    }
  }

  /** The name as it is stored, which the ledger knows the entry by. Commons mends backslashes. */
  private static String nameOf(ZipArchiveEntry entry) {
    return new String(
        entry.getRawName(), entry.getGeneralPurposeBit().usesUTF8ForNames() ? UTF_8 : ISO_8859_1);
  }

  /** A zip's index is at its end, so one that arrives as a stream has to be stored first. */
  static InputStream onlyEntry(InputStream archive) throws IOException {
    Path copy = Files.createTempFile("sluice", ".zip");
    try (archive) {
      try (OutputStream out = Files.newOutputStream(copy)) {
        archive.transferTo(out);
      }
      List<Input> entries = expand(copy, Input.of("The stream", copy));
      if (entries.size() > 1) {
        throw new ZipException("a zip archive of several files must be given as a file");
      }
      return entries.get(0).opener().open();
    } finally {
      if (!copy.toFile().delete()) {
        copy.toFile().deleteOnExit();
      }
    }
  }
}
