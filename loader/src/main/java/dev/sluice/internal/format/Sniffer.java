package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.input.ParquetSignature;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out an input's dialect from its first bytes. A setting always wins over a guess. */
final class Sniffer {
  private static final Pattern JSON_NAME =
      Pattern.compile("(?i).*\\.(json|jsonl|ndjson)(\\.(gz|zst|bz2|xz))?");
  private static final Pattern JSON_START =
      Pattern.compile("\\s*(\\[\\s*)?\\{\\s*(\"([^\"\\\\]|\\\\.)*\"\\s*:|\\}\\s*[\r\n\\],])");
  private static final int START_BYTES = 1024;

  private final Window head;
  private final String name;
  private final ReadSettings settings;
  private final @Nullable Expectation table;
  private final List<String> notes = new ArrayList<>();
  private final String start;

  Sniffer(Window head, String name, ReadSettings settings, @Nullable Expectation table) {
    this.head = head;
    this.name = name;
    this.settings = settings;
    this.table = table;
    start =
        new String(head.bytes(), head.start(), Math.min(head.available(), START_BYTES), ISO_8859_1);
  }

  /** {@code listed} is the number of columns that were named for a new table, or 0. */
  Dialect sniff(@Nullable Dialect likely, int listed) {
    if (ParquetSignature.matches(head)) {
      throw new Failure(
          name + " is a Parquet file, and cannot be read as text, or along with text.",
          settings.format == null
              ? "Load it by itself, or with other Parquet files."
              : Message.of("Leave out --format: Parquet is known by its content."));
    }
    Format format = settings.format;
    if (format == null) {
      boolean json =
          JSON_NAME.matcher(name).matches()
              || settings.records != null
              || (!settings.strict
                  && settings.delimiter == null
                  && settings.widths.isEmpty()
                  && JSON_START.matcher(start).lookingAt());
      format = json ? Format.JSONL : Format.CSV;
    }
    if (hasNulsAtStart()) {
      throw new Failure(
          name + " is not UTF-8 text: it has NUL bytes near its start.",
          Message.of(
              "If it is UTF-16 without a byte-order mark, use --encoding %s. Unpack a tar archive first.",
              "utf-16le"));
    }
    if (head.available() == 0) {
      notes.add(name + (settings.recordsArray() == null ? " is empty." : " has no records."));
    } else if (format == Format.JSONL && !settings.strict && ExtendedJson.isIn(start)) {
      notes.add(
          name
              + ": reading MongoDB's $oid, $date and the like as their values, except into JSON columns.");
    }
    if (format == Format.JSONL || format == Format.LINES) {
      Dialect.Framing framing = format == Format.LINES ? Dialect.Framing.LINES : jsonFraming();
      int width = format == Format.LINES ? 1 : 0;
      return new Dialect(
          format,
          framing,
          CsvSyntax.of(new ReadSettings(), format, ","),
          null,
          width,
          new Dialect.Preamble(0, 0, "", notes));
    }
    return new DelimitedSniffer(head, name, settings, format, table, listed).sniff(likely, notes);
  }

  /** Stripping the NULs of UTF-16 would spoil all but its ASCII. */
  private boolean hasNulsAtStart() {
    if (start.length() <= 3 || start.startsWith("ustar", 257)) {
      return start.length() > 3;
    }
    return settings.stripNul
        ? start.matches("(?s)\0?([^\0]\0){3}.*")
        : start.charAt(0) == 0 || start.charAt(1) == 0;
  }

  private Dialect.Framing jsonFraming() {
    return settings.recordsArray() != null ? Dialect.Framing.FRAMES : JsonFraming.of(head);
  }
}
