package dev.sluice.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Cuts a generated file at record boundaries. Each CSV part gets the header. */
final class Splitter {
  private Splitter() {}

  static void split(Path file, long records, int parts, Path folder) throws IOException {
    boolean csv = file.toString().endsWith(".csv");
    Files.createDirectory(folder);
    try (BufferedReader in = Files.newBufferedReader(file)) {
      String header = csv ? in.readLine() + "\n" : "";
      long written = 0;
      for (int part = 1; part <= parts; part++) {
        Path path = folder.resolve("%05d.%s".formatted(part, csv ? "csv" : "jsonl"));
        try (Writer out = Files.newBufferedWriter(path)) {
          out.write(header);
          for (; written < records * part / parts; written++) {
            copyRecord(in, out, csv);
          }
        }
      }
    }
  }

  private static void copyRecord(BufferedReader in, Writer out, boolean csv) throws IOException {
    // The server doubles the quotes inside a field, so an odd count means that one is still open.
    long quotes = 0;
    do {
      String line = in.readLine();
      out.append(line).append('\n');
      quotes += csv ? line.chars().filter(c -> c == '"').count() : 0;
    } while (quotes % 2 == 1);
  }
}
