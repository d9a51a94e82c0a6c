package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Source;
import dev.sluice.options.Format;
import dev.sluice.options.OptionException;
import dev.sluice.options.Wording;
import dev.sluice.rows.RowMapping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A flag is honoured or refused by name, with every source and every other flag. */
class FlagPairsTest extends InProcessFixture {
  private static final Path PARQUET =
      Path.of(
              "../sources/parquet/src/test/resources/dev/sluice/parquet/dictionary-overflow.parquet")
          .toAbsolutePath();

  /** Each flag on how an input is written, with the sources that refuse it. */
  private static final Map<String, String> REFUSED_BY =
      Map.ofEntries(
          Map.entry("--format csv", "xlsx parquet"),
          Map.entry("--delimiter ;", "json lines xlsx parquet"),
          Map.entry("--widths 1", "text json lines xlsx parquet"),
          Map.entry("--quote '\"'", "json lines xlsx parquet"),
          Map.entry("--escape '\\'", "text json lines xlsx parquet"),
          Map.entry("--sheet 1", "csv text json lines parquet"),
          Map.entry("--records data", "text lines xlsx parquet"),
          Map.entry("--header", "json lines parquet"),
          Map.entry("--skip-lines 1", "parquet"),
          Map.entry("--skip-last 1", "parquet"),
          Map.entry("--strip-nul", "xlsx parquet"),
          Map.entry("--limit 1", ""),
          Map.entry("--null x", "lines parquet"),
          Map.entry("--encoding latin1", "xlsx parquet"),
          Map.entry("--decimal ,", "parquet"),
          Map.entry("--date-format epoch", "parquet"),
          Map.entry("--timezone UTC", ""),
          Map.entry("--strict", ""),
          Map.entry("--max-record-bytes 1MB", "parquet"));

  private static String nameOf(String flag) {
    return flag.split("[ =]", -1)[0];
  }

  @Test
  void everyFlagOnTheInputIsInTheTable() {
    assertThat(REFUSED_BY.keySet().stream().map(FlagPairsTest::nameOf))
        .containsExactlyInAnyOrderElementsOf(
            new InputFlags().options().stream().map(option -> option.longestName()).toList());
  }

  static Stream<Arguments> refusals() {
    return REFUSED_BY.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .flatMap(flag ->
            ShellWords.of(flag.getValue()).stream()
                .map(source -> Arguments.of(source, flag.getKey())));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void aSourceRefusesWhatItCannotHonour(String source, String flag) throws IOException {
    db.execute("CREATE TABLE t (id text)");
    Path file =
        switch (source) {
          case "parquet" -> PARQUET;
          case "xlsx" -> Files.write(folder.resolve("in.xlsx"), TinyWorkbook.of("id\n1"));
          case "json" -> write("in.json", "{\"id\":1}\n");
          default -> write("in.csv", "id\n1\n");
        };
    String format = source.matches("text|lines") ? " --format " + source : "";

    Command.Outcome outcome = load(file, "-t t " + flag + format);

    assertThat(outcome.err()).contains(nameOf(flag));
    assertThat(outcome.status()).isIn(Main.FAILED, Main.WRONG_FLAGS);
    assertThat(rows()).isEmpty();
  }

  @Test
  void javaObjectsRefuseTheSettingsOfFiles() {
    record Part(int id) {}
    Source objects = Source.of(List.of(new Part(1)), RowMapping.of(Part.class));
    Map.<String, UnaryOperator<Source>>of(
            "--format", source -> source.format(Format.CSV),
            "--delimiter", source -> source.delimiter(';'),
            "--quote", Source::unquoted,
            "--sheet", source -> source.sheet(1),
            "--no-header", source -> source.header(false),
            "--skip-last", source -> source.skipLast(1),
            "--null", source -> source.nulls(""),
            "--date-format", source -> source.dateFormat("epoch"),
            "--decimal", source -> source.decimal(','),
            "--strict", Source::strict)
        .forEach((flag, setting) ->
            assertThatThrownBy(() -> setting.apply(objects))
                .isInstanceOfSatisfying(
                    OptionException.class,
                    e -> assertThat(e.withWording(Wording.FLAGS)).hasMessageContaining(flag)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --widths 1          | --delimiter ,
          --widths 1          | --quote none
          --widths 1          | --escape x
          --quote none        | --escape x
          --quote ,           | --delimiter ,
          --map id=id         | --ignore id
          --type id=int       | --where true
          --mode replace      | --commit batch
          --mode replace      | --new-files
          --mode sync         | --commit batch
          --mode sync         | --new-files
          --mode sync         | --where true
          --mode sync         | --limit 1
          --mode upsert       | --defer all
          --mode upsert       | --max-deletes 1
          --mode append       | --key id
          --commit batch      | --defer all
          --commit batch      | --expect-rows 1
          --commit batch      | --extra-fields add
          --commit batch      | --new-files
          --new-files         | --load-id x
          --new-files         | --limit 1
          --max-errors 0      | --rejects bad.csv
          --schema public     | --table t
          --quiet             | --verbose
          """)
  void aPairThatCannotBothBeHonouredIsRefused(String one, String other) throws IOException {
    db.execute("CREATE TABLE t (id int PRIMARY KEY)");

    Command.Outcome outcome = load(write("in.csv", "id\n1\n"), "-t t " + one + " " + other);

    assertThat(outcome.status()).as(outcome.err()).isEqualTo(Main.WRONG_FLAGS);
    assertThat(outcome.err()).contains(nameOf(one));
    assertThat(rows()).isEmpty();
  }

  /**
   * The same records in each source, with all the flags that it takes. Each flag is needed for the
   * right rows, so one load shows that every pair of them is honoured.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Input(String name, byte[] bytes, String flags) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static List<Input> inputs() {
    String table =
        """
        a title
        Key~txt~day~n~junk
        1~<é%s>~01/02/2024~1,500~x
        2~-~02/02/2024~2,500~x
        3~filtered~03/02/2024~3,500~x
        %s
        a footer
        """;
    String lines = "--skip-lines 1 --skip-last 1 --null - --decimal , --date-format DD/MM/YYYY ";
    String characters = lines + "--encoding latin1 --strip-nul ";
    String delimited = table.formatted("\0", "4~last~04/02/2024~4,500~x");
    String json =
        """
        a title
        {"data":[{"Key":1,"txt":"<é\\u0000>","day":"01/02/2024","n":"1,500","junk":1},
        {"Key":2,"txt":"-","day":"02/02/2024","n":"2,500"},{"Key":3,"txt":"filtered"},{"Key":4,"txt":"last"}]}
        a footer
        """;
    String fixed =
        delimited
            .replace("\0>", ">\0")
            .lines()
            .map(line ->
                line.contains("~")
                    ? "%-4s%-9s%-11s%-6s%s".formatted((Object[]) line.split("~", -1))
                    : line)
            .reduce("", (all, line) -> all + line + "\n");
    return List.of(
        new Input(
            "in.csv",
            delimited.replace("~", "::").replace("<é\0>", "^<é\0>^").getBytes(ISO_8859_1),
            characters + "--header --strict --delimiter :: --quote ^ --escape !"),
        new Input(
            "in.txt",
            delimited.replace("<é\0>", "^\\074é\0>^").getBytes(ISO_8859_1),
            characters + "--header --format text --delimiter ~ --quote ^"),
        new Input(
            "in.lst", fixed.getBytes(ISO_8859_1), characters + "--header --widths 4,9,11,6,4"),
        new Input("in.json", json.getBytes(ISO_8859_1), characters + "--records data"),
        new Input(
            "in.xlsx",
            TinyWorkbook.of(delimited.replace("\0", "").replace('~', '\t')),
            lines + "--header --sheet Parts"));
  }

  static Stream<Arguments> loads() {
    return inputs().stream()
        .flatMap(input ->
            Stream.of(
                    "--limit 3 --expect-rows 3 --mode replace --defer indexes",
                    "--where 'id < 4' --mode upsert --key id --commit batch --batch-size 1 --max-errors 1 --load-id x",
                    "--where 'id < 4' --new-files --method insert --missing-fields fail --workers 3",
                    "--limit 3 --create --type id=smallint")
                .map(flags -> Arguments.of(input, flags)));
  }

  @ParameterizedTest
  @MethodSource("loads")
  void allTheFlagsThatASourceTakesAreHonouredTogether(Input input, String flags)
      throws IOException {
    if (!flags.contains("--create")) {
      db.execute("CREATE TABLE t (id int PRIMARY KEY, txt text, day date, n numeric, tag text)");
    }
    String columns =
        " --map Key=id --ignore junk --set tag=id+10 --where \"txt IS DISTINCT FROM 'filtered'\" ";
    Path file = Files.write(folder.resolve(input.name()), input.bytes());
    String rejects =
        flags.contains("--max-errors") ? " --rejects '" + folder.resolve("bad") + "'" : "";

    Command.Outcome outcome = load(file, "-t t " + input.flags() + columns + flags + rejects);

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(db.rows("SELECT id, txt, to_json(day), n::numeric(4,1), tag FROM t ORDER BY id"))
        .containsExactly("1|<é>|\"2024-02-01\"|1.5|11", "2|∅|\"2024-02-02\"|2.5|12");
  }

  @Test
  void parquetHonoursTheFlagsOnColumns() {
    Command.Outcome outcome =
        load(
            PARQUET,
            "-t t --create --strict --limit 4 --columns a,b --map a=id --type id=int2 --ignore b,c --set tag=id+10 --where id>1");

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(db.rows("SELECT *, pg_typeof(id) FROM t ORDER BY id"))
        .containsExactly("2|12|smallint", "3|13|smallint");
  }

  @Test
  void aMapThatFindsNoFieldIsMentioned() throws IOException {
    db.execute("CREATE TABLE t (id int, n int)");

    assertThat(load(write("in.csv", "id\n1\n"), "-t t --map count=n").err())
        .contains("no field \"count\" for --map");
  }
}
