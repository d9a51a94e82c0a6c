package dev.sluice.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads libpq's text files. */
final class SettingsFiles {
  private SettingsFiles() {}

  /** A missing or unreadable file has no lines, and a stray byte in a comment does no harm. */
  static List<String> lines(Path file) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return List.of();
    }
    try {
      return new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }
}
