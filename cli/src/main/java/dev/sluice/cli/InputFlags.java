package dev.sluice.cli;

import dev.sluice.Source;
import dev.sluice.options.Format;
import dev.sluice.options.OptionException;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** How the input is written. */
final class InputFlags extends FlagGroup {
  private final Flag<Format> format =
      value(
          "--format",
          "FORMAT",
          Format.class,
          "csv (also for TSV), text (PostgreSQL's own), jsonl (also for a JSON array) or lines. Default: csv or jsonl, detected.");

  private final Flag<String> delimiter =
      value(
          "--delimiter",
          "TEXT",
          String.class,
          "The characters between fields, or tab, or spaces for any run of spaces and tabs. Default: detected.");

  private final Flag<int[]> widths =
      converted(
          "--widths",
          "N,N,...",
          InputFlags::widthsOf,
          "The width of each field in characters, for lines with no delimiter.");

  private final Flag<String> quote =
      value(
          "--quote",
          "CHAR",
          String.class,
          "The character around fields, or none. Default: \", or ' if detected; none in the text format.");

  private final Flag<Character> escape =
      converted(
          "--escape",
          "CHAR",
          new Units.Symbol(),
          "The character before a quote inside quotes. Default: the quote, or a backslash if detected.");

  private final Flag<String> sheet =
      value(
          "--sheet",
          "NAME|NUMBER",
          String.class,
          "A workbook's sheet, by name or from 1. Default: the only visible one with data.");

  private final Flag<String> records =
      value(
          "--records",
          "PATH",
          String.class,
          "The array that holds a JSON document's records, such as data or result.items.");

  private final Flag<Boolean> header =
      negatable("--header", "Whether the input has a header. Default: detected.");

  private final Flag<Long> skipLines =
      converted(
          "--skip-lines",
          "N",
          new Units.Count(),
          "Pass over N lines at the start of each input, before any header.");

  private final Flag<Long> skipLast =
      converted(
          "--skip-last",
          "N",
          new Units.Count(),
          "Leave out the last N lines of each input. Empty lines at its very end do not count.");

  private final Flag<Boolean> stripNul =
      toggle("--strip-nul", "Drop NUL bytes, which PostgreSQL cannot store.");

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
          "FORMAT",
          String.class,
          "DMY, MDY, YMD, a pattern such as DD/MM/YYYY HH24:MI, epoch, epoch-ms, epoch-us or epoch-ns. Default: by the column's evidence.");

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
    source = delimiter.apply(source, InputFlags::withDelimiter);
    source = widths.apply(source, Source::widths);
    source = quote.apply(source, InputFlags::withQuote);
    source = escape.apply(source, Source::escape);
    source = sheet.apply(source, Source::sheet);
    source = records.apply(source, Source::records);
    source = header.apply(source, Source::header);
    source = skipLines.apply(source, Source::skipLines);
    source = skipLast.apply(source, Source::skipLast);
    source = stripNul.isGiven() ? source.stripNul() : source;
    source = limit.apply(source, Source::limit);
    source = encoding.apply(source, Source::encoding);
    source = decimal.apply(source, Source::decimal);
    source = dateFormat.apply(source, Source::dateFormat);
    source = timeZone.apply(source, Source::timeZone);
    source = maxRecordBytes.apply(source, Source::maxRecordBytes);
    return (strict.isGiven() ? source.strict() : source)
        .nulls(nulls.values().toArray(String[]::new));
  }

  private static Source withDelimiter(Source source, String delimiter) {
    return source.delimiter(
        switch (delimiter.toLowerCase(Locale.ROOT)) {
          case "tab" -> "\t";
          case "spaces" -> "spaces";
          default -> Terminal.fromPlain(delimiter);
        });
  }

  private static int[] widthsOf(String list) {
    try {
      return Arrays.stream(list.split(",", -1))
          .map(String::strip)
          .mapToInt(Integer::parseInt)
          .toArray();
    } catch (NumberFormatException _) {
      throw new TypeConversionException("expected numbers such as 3,10,8, not '" + list + "'");
    }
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
