package dev.sluice.internal.reject;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The reasons that an earlier attempt has already written. They are read only if another reject
 * comes, and take eight bytes each.
 */
final class ListedReasons {
  private final List<Path> files;
  private long @Nullable [] hashes;

  ListedReasons(List<Path> files) {
    this.files = files;
  }

  /** Takes a line of a reasons file, with its line break. */
  boolean contains(byte[] line) throws IOException {
    if (files.isEmpty()) {
      return false;
    } else if (hashes == null) {
      LongStream.Builder all = LongStream.builder();
      for (Path file : files) {
        try (Stream<String> lines = Files.lines(file)) {
          lines.forEach(text -> all.add(hash((text + "\n").getBytes(UTF_8))));
        }
      }
      hashes = all.build().sorted().toArray();
    }
    return Arrays.binarySearch(hashes, hash(line)) >= 0;
  }

  private static long hash(byte[] line) {
    return UUID.nameUUIDFromBytes(line).getMostSignificantBits();
  }
}
