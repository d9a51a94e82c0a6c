package dev.sluice.cli;

import dev.sluice.Source;
import dev.sluice.options.Format;
import dev.sluice.options.OptionException;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.List;

/** How the input is written. */
final class InputFlags extends FlagGroup {
  private final Flag<Format> format =
      value(
          "--format",
          "FORMAT",
          Format.class,
          "csv (also for TSV), text (PostgreSQL's own), jsonl (also for a JSON array) or lines. Default: csv or jsonl, detected.");

  private final Flag<Character> delimiter =
      converted(
          "--delimiter",
          "CHAR",
          new Units.Symbol(),
          "The character between fields, or tab. Default: detected.");

  private final Flag<String> quote =
      value("--quote", "CHAR", String.class, "The character around fields, or none. Default: \".");

  private final Flag<Character> escape =
      converted(
          "--escape",
          "CHAR",
          new Units.Symbol(),
          "The character before a quote inside quotes. Default: the quote.");

  private final Flag<String> sheet =
      value(
          "--sheet",
          "NAME|NUMBER",
          String.class,
          "A workbook's sheet, by name or from 1. Default: the only visible one with data.");

  private final Flag<Boolean> header =
      negatable("--header", "Whether the input has a header. Default: detected.");

  private final Flag<Long> skipLines =
      converted(
          "--skip-lines",
          "N",
          new Units.Count(),
          "Pass over N lines at the start of each input, before any header.");

  private final Flag<Long> limit =
      converted("--limit", "N", new Units.Count(), "Stop after N records.");

  private final Repeated nulls =
      repeatable(
          "--null",
          "TEXT",
          "A spelling of NULL; repeatable. As in COPY it replaces the empty field, so add --null '' to keep empty text fields NULL.");

  private final Flag<Charset> encoding =
      converted(
          "--encoding",
          "NAME",
          new Units.Encoding(),
          "The encoding of an input with no byte-order mark. Default: UTF-8.");

  private final Flag<Character> decimal =
      converted(
          "--decimal",
          ".|,",
          new Units.Symbol(),
          "The decimal mark. Default: by the column's evidence.");

  private final Flag<String> dateFormat =
      value(
          "--date-format",
          "ORDER",
          String.class,
          "DMY, MDY, YMD, or a pattern such as DD/MM/YYYY. Default: by the column's evidence.");

  private final Flag<String> timeZone =
      value(
          "--timezone",
          "ZONE",
          String.class,
          "The zone of times that name none. Default: the one that psql would use.");

  private final Flag<Boolean> strict =
      toggle(
          "--strict",
          "Detect nothing: no dialect, titles, blank rows, loose names or local spellings.");

  private final Flag<Long> maxRecordBytes =
      converted(
          "--max-record-bytes", "SIZE", new Units.Size(), "Refuse a longer record. Default: 64MB.");

  InputFlags() {
    super("Input");
  }

  Source source(List<String> files) {
    if (Collections.frequency(files, "-") > 1) {
      throw new OptionException("Standard input can be read only once.");
    }
    Source source =
        files.stream().map(InputFlags::sourceOf).reduce(Source::and).orElseGet(() -> sourceOf("-"));
    source = format.apply(source, Source::format);
    source = delimiter.apply(source, Source::delimiter);
    source = quote.apply(source, InputFlags::withQuote);
    source = escape.apply(source, Source::escape);
    source = sheet.apply(source, Source::sheet);
    source = header.apply(source, Source::header);
    source = skipLines.apply(source, Source::skipLines);
    source = limit.apply(source, Source::limit);
    source = encoding.apply(source, Source::encoding);
    source = decimal.apply(source, Source::decimal);
    source = dateFormat.apply(source, Source::dateFormat);
    source = timeZone.apply(source, Source::timeZone);
    source = maxRecordBytes.apply(source, Source::maxRecordBytes);
    return (strict.isGiven() ? source.strict() : source)
        .nulls(nulls.values().toArray(String[]::new));
  }

  private static Source withQuote(Source source, String quote) {
    if (quote.isEmpty() || quote.equalsIgnoreCase("none")) {
      return source.unquoted();
    } else if (quote.length() > 1) {
      throw new OptionException("--quote must be one character, or none.");
    }
    return source.quote(quote.charAt(0));
  }

  /** Says whether the argument is standard input or a named pipe. */
  static boolean isPipe(String argument) {
    var file = new File(argument);
    return argument.equals("-") || (file.exists() && !file.isFile() && !file.isDirectory());
  }

  private static Source sourceOf(String file) {
    if (file.equals("-")) {
      return Source.of(new FileInputStream(FileDescriptor.in), "stdin");
    } else if (Source.isAddress(file)) {
      StoreModules.addFor(file);
      return Source.address(file);
    }
    return Source.glob(file);
  }
}
