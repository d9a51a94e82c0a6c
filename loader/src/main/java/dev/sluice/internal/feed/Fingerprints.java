package dev.sluice.internal.feed;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.ledger.LoadedFile;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** Reads files to their end, side by side, to learn their size and hash. */
final class Fingerprints {
  private static final int BUFFER_BYTES = 1 << 16;

  private Fingerprints() {}

  static List<LoadedFile> of(List<Input> files, Runnable checkpoint) {
    return files.parallelStream().map(file -> of(file, checkpoint)).toList();
  }

  private static LoadedFile of(Input file, Runnable checkpoint) {
    try (InputStream bytes = file.opener().open()) {
      var digest = MessageDigest.getInstance("SHA-256");
      byte[] buffer = new byte[BUFFER_BYTES];
      long size = 0;
      for (int count; (count = bytes.read(buffer)) >= 0; size += count) {
        checkpoint.run();
        digest.update(buffer, 0, count);
      }
      file.version().requireCurrent();
      return new LoadedFile(
          requireNonNull(file.identity()),
          size,
          HexFormat.of().formatHex(digest.digest()),
          file.version().stamp(),
          0,
          0,
          "");
    } catch (IOException e) {
      throw Failure.of("Cannot read " + file.name(), e);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
