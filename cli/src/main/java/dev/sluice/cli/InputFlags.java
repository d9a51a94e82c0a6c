package dev.sluice.cli;

import dev.sluice.Source;
import dev.sluice.options.Format;
import dev.sluice.options.OptionException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the input is written. */
final class InputFlags {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "csv (also for TSV), text (PostgreSQL's own), jsonl (also for a JSON array) or lines. Default: csv or jsonl, detected.")
  @Nullable Format format;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      converter = Units.Symbol.class,
      description = "The character between fields, or tab. Default: detected.")
  @Nullable Character delimiter;

  @Option(
      names = "--quote",
      paramLabel = "CHAR",
      description = "The character around fields, or none. Default: \".")
  @Nullable String quote;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      converter = Units.Symbol.class,
      description = "The character before a quote inside quotes. Default: the quote.")
  @Nullable Character escape;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether the input has a header. Default: detected.")
  @Nullable Boolean header;

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      converter = Units.Count.class,
      description = "Pass over N lines at the start of each input, before any header.")
  @Nullable Long skipLines;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Units.Count.class,
      description = "Stop after N records.")
  @Nullable Long limit;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description =
          "A spelling of NULL; repeatable. As in COPY it replaces the empty field, so add --null '' to keep empty text fields NULL.")
  List<String> nulls = new ArrayList<>();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      converter = Units.Encoding.class,
      description = "The encoding of an input with no byte-order mark. Default: UTF-8.")
  @Nullable Charset encoding;

  @Option(
      names = "--decimal",
      paramLabel = ".|,",
      converter = Units.Symbol.class,
      description = "The decimal mark. Default: by the column's evidence.")
  @Nullable Character decimal;

  @Option(
      names = "--date-format",
      paramLabel = "ORDER",
      description =
          "DMY, MDY, YMD, or a pattern such as DD/MM/YYYY. Default: by the column's evidence.")
  @Nullable String dateFormat;

  @Option(
      names = "--timezone",
      paramLabel = "ZONE",
      description = "The zone of times that name none. Default: the one that psql would use.")
  @Nullable String timeZone;

  @Option(
      names = "--strict",
      description =
          "Detect nothing: no dialect, titles, blank rows, loose names or local spellings.")
  boolean strict;

  @Option(
      names = "--max-record-bytes",
      paramLabel = "SIZE",
      converter = Units.Size.class,
      description = "Refuse a longer record. Default: 64MB.")
  @Nullable Long maxRecordBytes;

  Source source(List<String> files) {
    if (Collections.frequency(files, "-") > 1) {
      throw new OptionException("Standard input can be read only once.");
    }
    Source source =
        files.stream().map(InputFlags::sourceOf).reduce(Source::and).orElseGet(() -> sourceOf("-"));
    source = Flags.given(source, format, Source::format);
    source = Flags.given(source, delimiter, Source::delimiter);
    source = Flags.given(source, quote, InputFlags::withQuote);
    source = Flags.given(source, escape, Source::escape);
    source = Flags.given(source, header, Source::header);
    source = Flags.given(source, skipLines, Source::skipLines);
    source = Flags.given(source, limit, Source::limit);
    source = Flags.given(source, encoding, Source::encoding);
    source = Flags.given(source, decimal, Source::decimal);
    source = Flags.given(source, dateFormat, Source::dateFormat);
    source = Flags.given(source, timeZone, Source::timeZone);
    source = Flags.given(source, maxRecordBytes, Source::maxRecordBytes);
    return (strict ? source.strict() : source).nulls(nulls.toArray(String[]::new));
  }

  private static Source withQuote(Source source, String quote) {
    if (quote.isEmpty() || quote.equalsIgnoreCase("none")) {
      return source.unquoted();
    } else if (quote.length() > 1) {
      throw new OptionException("--quote must be one character, or none.");
    }
    return source.quote(quote.charAt(0));
  }

  private static Source sourceOf(String file) {
    return file.equals("-")
        ? Source.of(new FileInputStream(FileDescriptor.in), "stdin")
        : Source.glob(file);
  }
}
