package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.base.Failure;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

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
    try (var zip = new ZipFile(file.toFile(), ISO_8859_1)) {
      if (zip.getEntry("[Content_Types].xml") != null || zip.getEntry("mimetype") != null) {
        throw new Failure(whole.name() + " is an office document.", "Save it as CSV first.");
      }
      var archive = new ZipArchive(file);
      List<Input> entries =
          zip.stream()
              .filter(entry -> !entry.isDirectory() && Inputs.isData(entry.getName()))
              .map(
                  entry ->
                      new Input(
                          whole.name() + "/" + entry.getName(),
                          whole.identity() + "/" + entry.getName(),
                          entry.getSize(),
                          true,
                          archive.opener(entry)))
              .toList();
      if (entries.isEmpty()) {
        throw new ZipException("the archive holds no files");
      }
      return entries;
    }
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
      Input.Opener only = entries.get(0).opener();
      return new FilterInputStream(only.open()) {
        @Override
        public void close() {
          only.release();
        }
      };
    } finally {
      if (!copy.toFile().delete()) {
        copy.toFile().deleteOnExit();
      }
    }
  }
}
