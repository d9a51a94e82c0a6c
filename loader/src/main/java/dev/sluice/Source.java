package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.columnar.FileRecords;
import dev.sluice.internal.input.AddressFinder;
import dev.sluice.internal.input.Addresses;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.InputKind;
import dev.sluice.internal.input.Inputs;
import dev.sluice.internal.input.Origin;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.RecordsPath;
import dev.sluice.internal.input.Resources;
import dev.sluice.internal.input.SheetChoice;
import dev.sluice.internal.input.StreamEnd;
import dev.sluice.internal.objects.ObjectRecords;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.remote.Pace;
import dev.sluice.internal.source.Records;
import dev.sluice.internal.spelling.DateFormat;
import dev.sluice.options.Format;
import dev.sluice.options.Setting;
import dev.sluice.rows.RecordSource;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.Pipeline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to load, and how it is written. Whatever is not set here is detected. A source is immutable:
 * each setting returns a new one.
 */
public final class Source {
  private static final int LARGEST_RECORD = 1 << 30;
  private static final int LONGEST_DELIMITER = 32;
  private static final int LONGEST_FOOTER = 10_000;

  private final List<Origin> parts;
  private final @Nullable RecordSource records;
  private final ReadSettings settings;

  private Source(List<Origin> parts, @Nullable RecordSource records, ReadSettings settings) {
    this.parts = parts;
    this.records = records;
    this.settings = settings;
  }

  private static Source lazily(String name, Supplier<List<Input>> files) {
    return new Source(List.of(new Origin(name, _ -> files)), null, new ReadSettings());
  }

  /**
   * Java objects. A collection is taken as it stands now, and can be read again; anything else is
   * read once.
   */
  public static <T> Source of(Iterable<? extends T> objects, RowMapping<T> mapping) {
    return of(RecordSource.of(objects, mapping));
  }

  /**
   * Java objects, which are read once, on the thread that runs the load. The stream is left open.
   */
  public static <T> Source of(Stream<? extends T> objects, RowMapping<T> mapping) {
    return of(RecordSource.of(objects, mapping));
  }

  /** The objects that a pipeline makes. It runs once, on the thread that runs the load. */
  public static <T> Source of(Pipeline<? extends T> objects, RowMapping<T> mapping) {
    return of(RecordSource.of(objects, mapping));
  }

  /** Typed records. Of the settings, only the limit, the time zone and the date format apply. */
  public static Source of(RecordSource records) {
    return new Source(List.of(), requireNonNull(records), new ReadSettings());
  }

  /** Bytes that are not on a local disk. */
  public static Source of(InputFile file) {
    return lazily(file.name(), () -> List.of(inputOf(file)));
  }

  private static Input inputOf(InputFile file) {
    try {
      Input.Seeker ranges = file::open;
      return Input.versioned(
          file.name(),
          file.identity().orElse(null),
          file.size().orElse(-1),
          file.isSeekable() ? ranges : () -> file.open(0),
          file::version);
    } catch (IOException e) {
      throw Failure.of("Cannot read " + file.name(), e);
    }
  }

  /**
   * A file, a named pipe, a zip archive, or a folder with all the files below it, in name order.
   */
  public static Source of(Path path) {
    return lazily(path.toString(), () -> Inputs.at(path));
  }

  /** A stream, which is read once and left open. The name stands for it in messages. */
  public static Source of(InputStream stream, String name) {
    return lazily(name, () -> List.of(Input.of(name, stream)));
  }

  /**
   * The files that match a glob, such as {@code exports/*.csv}; or the path itself, if it exists.
   */
  public static Source glob(String pattern) {
    return lazily(pattern, () -> Inputs.glob(pattern));
  }

  /**
   * The file at an {@code http://}, {@code https://} or {@code s3://} address; for S3, also the
   * files of a prefix or glob. Its module must be on the class path of the thread that calls this.
   */
  public static Source address(String address) {
    Compatibility.refuse(
        !isAddress(address), "An address begins with its scheme, such as https:// or s3://.");
    ClassLoader modules = Thread.currentThread().getContextClassLoader();
    return new Source(
        List.of(new Origin(address, addresses -> addresses.add(address, modules))),
        null,
        new ReadSettings());
  }

  /** Says whether a text begins with a scheme and {@code ://}, as {@link #address} requires. */
  public static boolean isAddress(String text) {
    return text.contains("://") && text.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+://.*");
  }

  /**
   * A file or folder on the class path of the thread that calls this, such as {@code db/users.csv}.
   */
  public static Source resource(String name) {
    ClassLoader classes = Thread.currentThread().getContextClassLoader();
    return lazily(name, () -> Resources.at(name, classes));
  }

  /** Adds another source's inputs, to be read after these and with this source's settings. */
  public Source and(Source more) {
    requireText();
    more.requireText();
    return new Source(Stream.concat(parts.stream(), more.parts.stream()).toList(), null, settings);
  }

  /**
   * Runs {@code check} when a stream or named pipe among the inputs so far ends, and fails the load
   * if it throws. A producer that dies ends its stream just as one that finishes does, so this is
   * the place to ask for its exit status.
   */
  public Source atEndOfStream(Runnable check) {
    return mapInputs(input -> StreamEnd.checked(input, check));
  }

  /**
   * Runs {@code action} for each stream or named pipe that turns out to be among the inputs so far,
   * before any is opened.
   */
  public Source beforeStream(Runnable action) {
    return mapInputs(input -> {
      if (input.isPipe()) {
        action.run();
      }
      return input;
    });
  }

  private Source mapInputs(UnaryOperator<Input> change) {
    requireText();
    return new Source(parts.stream().map(part -> part.map(change)).toList(), null, settings);
  }

  /** Sets the format. */
  public Source format(Format format) {
    return with(read -> read.format = requireNonNull(format));
  }

  /** Sets the character between fields. */
  public Source delimiter(char delimiter) {
    return delimiter(String.valueOf(delimiter));
  }

  /**
   * Sets the characters between fields, such as {@code ~|~}. The word {@code spaces} stands for any
   * run of spaces and tabs.
   */
  public Source delimiter(String delimiter) {
    Compatibility.refuse(
        delimiter.isEmpty()
            || delimiter.length() > LONGEST_DELIMITER
            || !Utf8.canEncode(delimiter)
            || delimiter.chars().anyMatch(c -> c == 0 || c == '\n' || c == '\r'),
        Message.of(
            "--delimiter must be 1 to %s characters, and no line break.", LONGEST_DELIMITER));
    return with(read -> read.delimiter = delimiter);
  }

  /**
   * Reads lines that have no delimiter, and whose fields have these widths in characters. The
   * spaces around a value are dropped, and a field of spaces is empty.
   */
  public Source widths(int... characters) {
    Compatibility.refuse(characters.length == 0, Message.of("--widths needs at least one width."));
    List<Integer> widths = Arrays.stream(characters).boxed().toList();
    widths.forEach(width -> Ranges.check(Setting.WIDTHS, width, 1, LARGEST_RECORD / widths.size()));
    return with(read -> read.widths = widths);
  }

  /** Sets the character around fields; in CSV, {@code "} unless another is detected. */
  public Source quote(char quote) {
    return with(read -> read.quote = syntax(Setting.QUOTE, quote));
  }

  /** Makes no character a quote, as in TSV that is written without quoting. */
  public Source unquoted() {
    return with(read -> read.quote = ReadSettings.NO_QUOTE);
  }

  /** Sets the character before a quote inside quotes; by default the quote itself. */
  public Source escape(char escape) {
    return with(read -> read.escape = syntax(Setting.ESCAPE, escape));
  }

  /**
   * Chooses a workbook's sheet by its name, or by its number if no sheet has that name. It is
   * needed where several visible sheets hold data.
   */
  public Source sheet(String nameOrNumber) {
    return with(read -> read.sheet = SheetChoice.of(nameOrNumber));
  }

  /**
   * Chooses a workbook's sheet by its number: the visible tabs from 1, and then the hidden ones.
   */
  public Source sheet(int number) {
    Ranges.check(Setting.SHEET, number, 1, Integer.MAX_VALUE);
    return with(read -> read.sheet = new SheetChoice(null, number));
  }

  /**
   * Takes JSON records from the array at a path of keys, such as {@code features} or {@code
   * result.items}. A lone dot says that each top-level value is itself a record.
   */
  public Source records(String path) {
    return with(read -> read.records = RecordsPath.of(path));
  }

  /** Says whether the input has a header. */
  public Source header(boolean present) {
    return with(read -> read.header = present);
  }

  /** Passes over this many lines at the start of each input, before any header. */
  public Source skipLines(long lines) {
    return with(
        read -> read.skipLines = Ranges.check(Setting.SKIP_LINES, lines, 0, Long.MAX_VALUE / 2));
  }

  /**
   * Leaves out this many lines at the end of each input. Empty lines at its very end do not count.
   * With 0, a last row that looks like the sum of the others is loaded.
   */
  public Source skipLast(long lines) {
    return with(
        read -> read.skipLast = (int) Ranges.check(Setting.SKIP_LAST, lines, 0, LONGEST_FOOTER));
  }

  /**
   * Drops NUL bytes, which PostgreSQL cannot store. A field of nothing else is the empty string.
   */
  public Source stripNul() {
    return with(read -> read.stripNul = true);
  }

  /** Stops after this many records that are not blank. */
  public Source limit(long records) {
    return withAny(read -> read.limit = Ranges.check(Setting.LIMIT, records, 0, Long.MAX_VALUE));
  }

  /**
   * Sets the spellings of NULL. As in COPY they replace the empty field, which may be among them.
   */
  public Source nulls(String... markers) {
    return with(read -> read.nulls = List.of(markers));
  }

  /** Sets the encoding of an input without a byte-order mark; UTF-8 by default. */
  public Source encoding(Charset charset) {
    Compatibility.refuse(
        !charset.canEncode(),
        Message.of("--encoding %s is not an encoding that files are written in.", charset));
    return with(read ->
        read.encoding =
            charset.equals(java.nio.charset.StandardCharsets.UTF_16) ? UTF_16LE : charset);
  }

  /** Sets the decimal mark, a point or a comma. */
  public Source decimal(char mark) {
    Compatibility.refuse(
        mark != '.' && mark != ',', Message.of("--decimal must be . or , and not %s.", mark));
    return with(read -> read.decimal = mark);
  }

  /**
   * Says how dates are written: an order (DMY, MDY or YMD), a pattern such as {@code DD/MM/YYYY
   * HH24:MI}, or a count from 1970 ({@code epoch}, {@code epoch-ms}, {@code epoch-us} or {@code
   * epoch-ns}). Typed records take only an order, or a pattern that says no more than one.
   */
  public Source dateFormat(String format) {
    return withAny(read -> DateFormat.set(format, read));
  }

  /** Sets the zone of times that name none; by default, the one that psql would use. */
  public Source timeZone(String zone) {
    return withAny(read -> read.timeZone = requireNonNull(zone));
  }

  /** Detects nothing: no dialect, titles, blank rows, loose names or local spellings. */
  public Source strict() {
    return with(read -> read.strict = true);
  }

  /**
   * Refuses a record longer than this; 64 MB by default, or a sixth of the heap if that is less.
   */
  public Source maxRecordBytes(long bytes) {
    return with(read ->
        read.maxRecordBytes =
            (int) Ranges.check(Setting.MAX_RECORD_BYTES, bytes, 1, LARGEST_RECORD));
  }

  /** Starts a pipeline from the lines, decompressed and decoded, without their line breaks. */
  public Pipeline<String> lines() {
    Source whole = format(Format.LINES).strict();
    return Pipeline.from(next -> whole.read(row -> next.accept(row.get(0).orElse(""))));
  }

  /** Starts a pipeline from the records, split into fields. */
  public Pipeline<Row> rows() {
    requireText();
    return Pipeline.from(this::read);
  }

  private void read(Pipeline.Receiver<Row> next) throws InterruptedException {
    try (var addresses = new Addresses(Pace.STREAMING)) {
      RowReader.read(inputs(addresses), settings, next);
    }
  }

  Supplier<List<Origin.Found>> find(AddressFinder addresses) {
    return Origin.find(parts, addresses);
  }

  private Supplier<List<Input>> inputs(AddressFinder addresses) {
    Supplier<List<Origin.Found>> all = find(addresses);
    return () -> all.get().stream().flatMap(found -> found.inputs().stream()).toList();
  }

  boolean isObjects() {
    return records != null;
  }

  boolean isRereadable() {
    if (records != null) {
      return records.isRereadable();
    }
    // An address can always be asked again, and finding its inputs would be a download.
    return find((_, _) -> List::of).get().stream()
        .flatMap(found -> found.files().stream())
        .allMatch(Input::rereadable);
  }

  ReadSettings settings() {
    return settings;
  }

  void check() {
    if (settings.format != null) {
      requireHonoured(InputKind.of(settings.format), settings);
    }
    settings.conflict().ifPresent(conflict -> Compatibility.refuse(true, conflict));
  }

  Records records(RunSettings run, Addresses addresses) {
    return records == null
        ? FileRecords.of(inputs(addresses), settings, run)
        : new ObjectRecords(
            records,
            new ObjectRecords.RecordSettings(settings.limit, settings.timeZone, settings.dateOrder),
            run);
  }

  private void requireText() {
    Compatibility.refuse(
        records != null,
        "That call is for text. A source of Java records takes only limit, timeZone and dateFormat.");
  }

  private Source with(Consumer<ReadSettings> change) {
    Source changed = withAny(change);
    requireText();
    return changed;
  }

  private static void requireHonoured(InputKind kind, ReadSettings settings) {
    kind.refusal("The input", settings).ifPresent(refusal -> Compatibility.refuse(true, refusal));
  }

  private Source withAny(Consumer<ReadSettings> change) {
    ReadSettings changed = settings.clone();
    change.accept(changed);
    if (records != null) {
      requireHonoured(InputKind.OBJECTS, changed);
    }
    return new Source(parts, records, changed);
  }

  private static char syntax(Setting setting, char character) {
    Compatibility.refuse(
        character == 0 || character > 127 || character == '\n' || character == '\r',
        Message.of("%s must be one ASCII character, and no line break.", setting));
    return character;
  }
}
