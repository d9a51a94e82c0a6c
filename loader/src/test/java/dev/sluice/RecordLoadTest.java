package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BatchWriter;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.Pipeline;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Java objects get all that files get. */
class RecordLoadTest extends LoadFixture {
  private static final RowMapping<Item> ITEMS = RowMapping.of(Item.class);

  record Item(long itemId, String amount) {}

  private record Address(String city, int zip) {}

  private enum Mood {
    GOOD
  }

  @SuppressWarnings("ArrayRecordComponent") // Users have such records.
  private record Everything(
      int tripId,
      Optional<Long> maybeURL,
      BigDecimal fare,
      Mood mood,
      Instant at,
      LocalDate day,
      List<String> tags,
      Map<String, Integer> extras,
      Address home,
      List<Address> stops,
      float[] embedding) {}

  enum Form {
    LIST,
    ITERABLE,
    STREAM,
    PIPELINE;

    Source of(List<Item> items) {
      return switch (this) {
        case LIST -> Source.of(items, ITEMS);
        case ITERABLE -> Source.of((Iterable<Item>) () -> items.iterator(), ITEMS);
        case STREAM -> Source.of(items.parallelStream(), ITEMS);
        case PIPELINE ->
            Source.of(
                Pipeline.<List<Item>>from(next -> next.accept(items))
                    .<Item>expand((all, next) -> {
                      for (Item item : all) {
                        next.accept(item);
                      }
                    }),
                ITEMS);
      };
    }
  }

  private static List<Item> items(int count, IntFunction<String> amount) {
    return IntStream.rangeClosed(1, count).mapToObj(id -> new Item(id, amount.apply(id))).toList();
  }

  private static Stream<Arguments> formsAndMethods() {
    return Stream.of(Form.values())
        .flatMap(form -> Stream.of(Method.values()).map(method -> Arguments.of(form, method)));
  }

  @ParameterizedTest
  @MethodSource("formsAndMethods")
  void upsertsInInputOrder(Form form, Method method) {
    db.execute(
        "CREATE TABLE t (item_id bigint PRIMARY KEY, amount int); INSERT INTO t VALUES (1, 0), (2, 2)");
    List<Item> items = new ArrayList<>(items(300, Integer::toString));
    items.add(new Item(3, "33"));

    LoadReport report =
        parallel(loader(form.of(items))).method(method).into(T.mode(Mode.UPSERT)).run();

    assertThat(
            List.of(
                report.read(),
                report.counts().updated(),
                report.counts().unchanged(),
                report.counts().skipped()))
        .containsExactly(301L, 1L, 1L, 1L);
    assertThat(rows()).hasSize(300).startsWith("1|1", "2|2", "3|33");
  }

  @ParameterizedTest
  @MethodSource("formsAndMethods")
  void rejectsCarryTheirRecords(Form form, Method method) {
    db.execute(
        "CREATE TABLE t (item_id bigint PRIMARY KEY, amount int CHECK (amount <> 7)); INSERT INTO t VALUES (200, 0)");
    List<Item> items =
        items(
            300,
            id -> id == 5 ? "five" : id == 9 ? "\uD800" : id == 11 ? " 11" : Integer.toString(id));
    List<Reject> rejects = new ArrayList<>();

    LoadReport report =
        parallel(loader(form.of(items))).method(method).maxErrors(9).onReject(rejects::add).run();

    assertThat(report.loaded()).isEqualTo(296);
    assertThat(rejects).extracting(Reject::line).containsExactly(5L, 7L, 9L, 200L);
    assertThat(rejects)
        .allMatch(
            reject -> reject.record().orElseThrow().equals(items.get((int) reject.line() - 1)));
  }

  @ParameterizedTest
  @EnumSource(Form.class)
  void theFirstBadRecordIsNamedAndNothingIsLoaded(Form form) {
    db.execute("CREATE TABLE t (item_id bigint, amount int)");

    LoadException failure =
        failure(parallel(loader(form.of(items(3000, id -> id > 2599 ? "x" : "1")))));

    assertThat(failure.kind()).isEqualTo(FailureKind.BAD_ROW);
    assertThat(failure.reject().flatMap(Reject::record)).contains(new Item(2600, "x"));
    assertThat(failure).hasMessageContainingAll("number 2,600, column amount", "Item[itemId=2600");
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "UPSERT"})
  void theRejectFileLoadsAgain(Mode mode) {
    db.execute("CREATE TABLE t (item_id bigint PRIMARY KEY, amount int CHECK (amount <> 7))");
    lenient(loader(Form.STREAM.of(items(9, Integer::toString)))).into(T.mode(mode)).run();
    db.execute("ALTER TABLE t DROP CONSTRAINT t_amount_check");

    loader(Source.of(folder.resolve("bad.csv"))).run();

    assertThat(rows()).hasSize(9).contains("7|7");
  }

  @Test
  void createsTheTableFromTheRecordsTypes() {
    var home = new Address("Oslo", 150);
    var one =
        new Everything(
            1,
            Optional.empty(),
            new BigDecimal("1.50"),
            Mood.GOOD,
            Instant.EPOCH,
            LocalDate.EPOCH,
            List.of("a"),
            Map.of("k", 1),
            home,
            List.of(home),
            new float[] {0.5f, 2});

    loader(Source.of(List.of(one), RowMapping.of(Everything.class)))
        .into(T.create().type("fare", "numeric(5,2)"))
        .run();

    assertThat(
            db.rows(
                "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum"))
        .containsExactly(
            "trip_id integer",
            "maybe_url bigint",
            "fare numeric(5,2)",
            "mood text",
            "at timestamp with time zone",
            "day date",
            "tags text[]",
            "extras jsonb",
            "home jsonb",
            "stops jsonb",
            "embedding real[]");
    assertThat(
            db.rows(
                "SELECT fare, extras ->> 'k', home ->> 'city', stops -> 0 ->> 'zip', embedding FROM t"))
        .containsExactly("1.50|1|Oslo|150|{0.5,2}");
  }

  @Test
  void aFieldOfUnknownTypeIsNamedWhenCreating() {
    Source source =
        Source.of(List.of(1), new RowMapping<Integer>(List.of("n"), (n, row) -> row.addLong(n)));

    assertThat(failure(loader(source).into(T.create()))).hasMessageContaining("\"n\" is not known");
    assertThat(loader(source).into(T.create().type("n", "int")).run().loaded()).isEqualTo(1);
  }

  @Test
  void mapsIgnoresFiltersAndComputes() {
    db.execute("CREATE TABLE t (twice bigint, note text)");
    Source source = Form.LIST.of(items(5, id -> "n" + id));

    loader(source.limit(4))
        .into(T.map("amount", "note").set("twice", "itemid * 2").where("itemid > 2"))
        .run();
    loader(source.limit(1)).into(T.ignore("itemId").map("amount", "note")).run();

    assertThat(rows()).containsExactly("6|n3", "8|n4", "∅|n1");
    assertThat(failure(loader(source))).hasMessageContaining("\"itemId\" matches no column");
    assertThatThrownBy(() -> source.delimiter(';')).isInstanceOf(OptionException.class);
  }

  @ParameterizedTest
  @EnumSource(
      value = Form.class,
      names = {"LIST", "STREAM"})
  void aLoadIdResumesAndNoticesOtherRecords(Form form) {
    db.execute("CREATE TABLE t (item_id bigint, amount int)");
    Function<List<Item>, Loader> load =
        items -> parallel(loader(form.of(items))).commit(Commit.BATCH).loadId("night");

    assertThat(failure(load.apply(items(500, id -> id == 333 ? "x" : "1"))).report().loaded())
        .isEqualTo(300);
    assertThat(failure(load.apply(items(500, id -> id == 5 ? "2" : "1"))))
        .hasMessageContaining("has changed");
    assertThat(failure(load.apply(items(200, id -> "1")))).hasMessageContaining("has changed");
    assertThat(load.apply(items(500, id -> "1")).batchSize(7).run().loaded()).isEqualTo(200);
    assertThat(load.apply(items(500, id -> "1")).run().loaded()).isZero();
    assertThat(db.rows("SELECT count(*), count(DISTINCT item_id) FROM t"))
        .containsExactly("500|500");
  }

  @Test
  void aProducerThatFailsLoadsNothing() {
    db.execute("CREATE TABLE t (item_id bigint, amount int)");
    var broken = new IllegalStateException("upstream is gone");
    Stream<Item> items =
        items(500, id -> "1").stream()
            .map(item ->
                Optional.of(item).filter(one -> one.itemId() < 400).orElseThrow(() -> broken));

    assertThat(failure(parallel(loader(Source.of(items, ITEMS))))).hasCause(broken);
    assertThat(rows()).isEmpty();
  }

  @Test
  void anEndlessStreamStopsAtTheLimitAndInADryRun() {
    db.execute("CREATE TABLE t (item_id bigint, amount int)");
    Supplier<Source> endless =
        () -> Source.of(Stream.iterate(1, id -> id + 1).map(id -> new Item(id, "1")), ITEMS);

    assertThat(loader(endless.get()).dryRun().firstRows().rows()).hasSize(5);
    assertThat(loader(endless.get().limit(25_001)).run().loaded()).isEqualTo(25_001);
  }

  @Test
  void aSinkUpserts() throws InterruptedException {
    db.execute(
        "CREATE TABLE t (item_id bigint PRIMARY KEY, amount int); INSERT INTO t VALUES (1, 0)");
    TableWriter<Item> table = TableWriter.of(db.dataSource(), T.mode(Mode.UPSERT), ITEMS);

    try (var sink = BufferedDataSink.builder(table.committingEachBatch()).batchSize(2).build()) {
      for (Item item : List.of(new Item(1, "1"), new Item(2, "2"), new Item(2, "3"))) {
        sink.push(item);
      }
    }
    try (var sink = BufferedDataSink.transactional(table.allOrNothing()).batchSize(1).build()) {
      sink.push(new Item(3, "3"));
      sink.push(new Item(3, "4"));
      sink.commit();
    }

    assertThat(rows()).containsExactly("1|1", "2|3", "3|4");
    assertThatThrownBy(
            TableWriter.of(db.dataSource(), T.mode(Mode.REPLACE), ITEMS)::committingEachBatch)
        .isInstanceOf(OptionException.class);
  }

  @Test
  void aFileOfTheCallersOwnLoadsUnlessItsVersionChanges() {
    db.execute("CREATE TABLE t (id int)");
    var opened = new AtomicInteger();
    Function<Supplier<String>, InputFile> file =
        version ->
            new InputFile() {
              @Override
              public String name() {
                return "remote.csv";
              }

              @Override
              public Optional<String> identity() {
                return Optional.of("store:remote.csv");
              }

              @Override
              public String version() {
                return version.get();
              }

              @Override
              public OptionalLong size() {
                return OptionalLong.empty();
              }

              @Override
              public InputStream open(long offset) {
                opened.incrementAndGet();
                return new ByteArrayInputStream(
                    "id\n1\n2\n".substring((int) offset).getBytes(UTF_8));
              }
            };

    assertThat(failure(loader(Source.of(file.apply(() -> "v" + opened.get())))))
        .hasMessageContaining("changed while");
    assertThat(loader(Source.of(file.apply(() -> "v1"))).run().loaded()).isEqualTo(2);
  }

  @Test
  void aWriterThatCommitsEachBatchMeetsEveryConstraintAndTrigger() throws Exception {
    db.execute(
        "CREATE TABLE p (id bigint PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (item_id bigint REFERENCES p, amount int)");
    BatchWriter<Item> writer = TableWriter.of(db.dataSource(), "t", ITEMS).committingEachBatch();

    writer.write(List.of(new Item(1, "1")));
    db.execute("ALTER TABLE t ADD FOREIGN KEY (amount) REFERENCES p");

    assertThatThrownBy(() -> writer.write(List.of(new Item(1, "2"))))
        .hasMessageContaining("t_amount_fkey");
  }

  @Test
  void jsonTextStaysJsonInTheRejectFile() {
    db.execute("CREATE TABLE t (item_id bigint CHECK (item_id > 1), amount jsonb)");
    lenient(loader(Form.LIST.of(items(1, _ -> "{\"a\":\n1.50}")))).run();
    db.execute("ALTER TABLE t DROP CONSTRAINT t_item_id_check");

    loader(Source.of(folder.resolve("bad.csv"))).run();

    assertThat(rows()).containsExactly("1|{\"a\": 1.50}");
  }

  @Test
  void theOrderOfAMapOrSetDoesNotMakeItAnotherRecord() {
    db.execute("CREATE TABLE t (doc jsonb)");
    var mapping =
        new RowMapping<Map<String, Set<Integer>>>(List.of("doc"), (doc, row) -> row.add(doc));
    var doc =
        new TreeMap<String, Set<Integer>>(Map.of("a", new TreeSet<>(Set.of(1, 2)), "b", Set.of()));
    loader(Source.of(List.of(doc), mapping)).loadId("once").run();
    doc.put("a", new TreeSet<>(Set.of(1, 2)).reversed());

    assertThat(loader(Source.of(List.of(doc.reversed()), mapping)).loadId("once").run().loaded())
        .isZero();
  }
}
