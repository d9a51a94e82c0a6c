package dev.sluice;

import static dev.sluice.report.CommitStatus.ALL;
import static dev.sluice.report.CommitStatus.NOTHING;
import static dev.sluice.report.CommitStatus.PART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.options.Advice;
import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.options.Setting;
import dev.sluice.options.Wording;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BufferedDataSink;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a Java caller learns when something fails. */
class LoadExceptionTest extends LoadFixture {
  record Id(int id) {}

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY)");
  }

  private Loader library(Source source) {
    return Loader.using(db.dataSource()).from(source).into(T).onNotice(notices::add);
  }

  private Loader library(String text) {
    return library(text(text));
  }

  /**
   * Returns the load's exception, which a sink wraps, once the whole chain is seen to be public.
   */
  private static LoadException fails(
      ThrowingCallable work, FailureKind kind, String sqlState, CommitStatus status) {
    Throwable thrown = catchThrowable(work);
    assertThat(thrown).as("the failure").isNotNull();
    assertPublic(thrown);
    var failure = (LoadException) (thrown instanceof LoadException ? thrown : thrown.getCause());
    assertThat(tuple(failure.kind(), failure.sqlState().orElse(""), failure.commitStatus()))
        .as(failure.getMessage())
        .isEqualTo(tuple(kind, sqlState, status));
    return failure;
  }

  private static void assertPublic(Throwable thrown) {
    for (Throwable link = thrown; link != null; link = link.getCause()) {
      assertThat(link.getClass().getName()).doesNotContain(".internal.");
      List.of(link.getSuppressed()).forEach(LoadExceptionTest::assertPublic);
    }
  }

  @Test
  void adviceIsDataAndFollowingItWorks() {
    Source source = text("id,n\n1,n/a\n");
    db.execute("ALTER TABLE t ADD n int");

    var failure = fails(library(source)::run, FailureKind.BAD_ROW, "22P02", NOTHING);

    assertThat(failure)
        .hasMessageEndingWith(
            "Use Source.nulls(\"n/a\") to store it as NULL, or maxErrors(N) to set such rows aside.");
    assertThat(failure.withWording(Wording.FLAGS))
        .hasMessageEndingWith(
            "Use --null n/a to store it as NULL, or --max-errors N to set such rows aside.");
    assertThat(failure.advice())
        .extracting(Advice::setting, Advice::values)
        .containsExactly(
            tuple(Setting.NULLS, List.of("n/a")), tuple(Setting.MAX_ERRORS, List.of()));
    assertThat(library(source.nulls(failure.advice().get(0).values().get(0))).run().loaded())
        .isEqualTo(1);
  }

  @Test
  void exceptionsSurviveSerialization() throws Exception {
    Loader loader = lenient(library("id\n1\nx\n2\nn/a\n")).maxErrors(1);
    LoadException sent = failure(loader.commit(Commit.BATCH).batchSize(1));
    LoadException refused = failure(library("id\n7\n").into(T.before("SELECT 1/0")));
    Source objects = Source.of(List.of(new Id(1)), RowMapping.of(Id.class));
    var option = catchThrowableOfType(OptionException.class, () -> loader.workers(0));

    LoadException received = copy(sent);

    assertThat(sent.report().rejects().files()).isNotEmpty();
    assertThat(received).hasMessage(sent.getMessage());
    assertThat(facts(received)).isEqualTo(facts(sent));
    assertThat(received.withWording(Wording.FLAGS)).hasMessageContaining("--null n/a");
    assertThat(facts(copy(refused))).isEqualTo(facts(refused));
    assertThat(copy(failure(library(objects))).reject().orElseThrow().record()).isEmpty();
    assertThat(copy(option).withWording(Wording.FLAGS)).hasMessageStartingWith("--workers");
  }

  private static List<Object> facts(LoadException e) {
    return List.of(
        e.kind(),
        e.sqlState(),
        e.commitStatus(),
        e.rerunResumes(),
        e.report(),
        e.reject(),
        e.advice());
  }

  @SuppressWarnings("unchecked")
  private static <E> E copy(E exception) throws IOException, ClassNotFoundException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(exception);
    }
    return (E) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  @Test
  void resultsPrintTheirValues() {
    assertThat(library("id\n1\n").run().toString())
        .startsWith("LoadReport[counts=Counts[loaded=1, rejected=0,")
        .contains("plan=Optional[LoadPlan[table=public.t,");
  }

  @Test
  void theUsersTextIsNeverReworded() {
    String flags = "--max-errors N, or The same command %s";
    db.execute(
        "CREATE FUNCTION no() RETURNS int LANGUAGE plpgsql AS $$BEGIN RAISE 'use --restart'; END$$");

    assertThat(failure(library(Source.of(file("--key.csv", "id\n1\n\"" + flags + "\"\n")))))
        .hasMessageContainingAll("--key.csv, line 3", flags, "Use maxErrors(N) to");
    assertThat(failure(library(text("id,--create\n1,2\n").header(true))))
        .hasMessageContaining("Table.ignore(\"--create\")");
    assertThat(failure(library("id\n1\n").into(T.before("SELECT no()"))))
        .hasMessageStartingWith("Table.before() failed: use --restart.")
        .satisfies(failure -> assertThat(failure.advice()).isEmpty());
  }

  @Test
  void adviceOutlastsTheRejectsTimeOnDisk() {
    db.execute("INSERT INTO t VALUES (1)");

    var failure = failure(lenient(library("id\n1\nn/a\n")).maxErrors(1));

    assertThat(failure)
        .hasMessageContainingAll("more than maxErrors(1) allows", "Source.nulls(\"n/a\")");
    assertThat(failure.advice().get(0).values()).isEmpty();
  }

  @Test
  void optionsNoticesAndThePlanNameMethods() {
    Loader batches = library("id\n1\nx\n").commit(Commit.BATCH).batchSize(1);
    Loader before = batches.into(T.before("SELECT 1"));
    var option = catchThrowableOfType(OptionException.class, batches.into(T.key("id"))::check);

    assertThat(option).hasMessageStartingWith("Table.key() needs Table.mode(Mode.UPSERT), ");
    assertThat(option.withWording(Wording.FLAGS))
        .hasMessage("--key needs --mode upsert, --mode skip-existing or --mode sync.");
    assertThat(fails(before::run, FailureKind.BAD_ROW, "22P02", PART))
        .hasMessageContaining("1 row is committed. The same load goes on from there.")
        .matches(thrown -> ((LoadException) thrown).rerunResumes());
    failure(before);
    assertThat(notices).contains("Table.before() ran when this load began, and is not run again.");
    assertThat(reason(library("id\n5\n").into(T.where("id > 0")).run()))
        .contains("evaluates Table.where() and Table.set()");
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "REPLACE"})
  void givingUpOnALockIsALockTimeout(Mode mode) throws SQLException {
    Loader loader = library("id\n1\n").into(T.mode(mode)).lockTimeout(Duration.ofMillis(50));
    try (Connection other = holding("LOCK TABLE t")) {
      assertThat(fails(loader::run, FailureKind.LOCK_TIMEOUT, "55P03", NOTHING).advice())
          .extracting(Advice::setting)
          .containsExactly(Setting.LOCK_TIMEOUT);
      other.rollback();
    }
  }

  @Test
  void aReaderThatHoldsUpAReplacementIsALockTimeout() throws SQLException {
    Loader loader =
        library("id\n1\n").into(T.mode(Mode.REPLACE)).lockTimeout(Duration.ofMillis(50));
    try (Connection other = holding("TABLE t")) {
      fails(loader::run, FailureKind.LOCK_TIMEOUT, "55P03", NOTHING);
      other.rollback();
    }
  }

  @Test
  void eachWayToRunALoaderTellsTheKind() {
    Loader good = library("id\n1\n");
    Loader stranger = Loader.using(db.dataSourceAs("nobody_here", "x")).from(text("")).into(T);
    Loader reader = Loader.using(role("GRANT SELECT ON t TO %1$s")).from(text("id\n1\n")).into(T);
    Duration budget = Duration.ofMillis(100);

    for (Loader missing :
        List.of(
            library(Source.of(folder.resolve("none.csv"))),
            library(Source.glob(folder + "/*.none")))) {
      fails(missing::run, FailureKind.IO, "", NOTHING);
      fails(missing::dryRun, FailureKind.IO, "", NOTHING);
      fails(() -> missing.tune(budget), FailureKind.IO, "", NOTHING);
    }
    fails(good.into(Table.named("u"))::dryRun, FailureKind.REFUSED, "", NOTHING);
    fails(() -> library("id\n").tune(budget), FailureKind.REFUSED, "", NOTHING);
    fails(good.cancelWhen(() -> true)::run, FailureKind.CANCELLED, "", NOTHING);
    fails(reader::run, FailureKind.SERVER, "42501", NOTHING);
    assertThat(failure(stranger).kind()).isEqualTo(FailureKind.CONNECTION);
    assertThat(fails(good.into(T.after("SELECT 1/0"))::run, FailureKind.SERVER, "22012", ALL))
        .hasCauseInstanceOf(SQLException.class);
  }

  @Test
  void anInputThatHasChangedIsIo() {
    Loader loader = library(Source.of(file("a.csv", "id\n1\n2\nx\n")));
    Loader batches = loader.commit(Commit.BATCH).batchSize(1);
    failure(batches);
    file("a.csv", "id\n1\n3\n4\n");
    Loader creating =
        library(Source.of(file("b.csv", "The Id\n1\n")))
            .into(Table.named("u").create())
            .onNotice(renamed -> file("b.csv", "The Id\n22\n"));

    fails(batches::run, FailureKind.IO, "", PART);
    fails(creating::run, FailureKind.IO, "", NOTHING);
  }

  @Test
  void whatTheCallersCodeThrowsIsTheCause() {
    var own = new IllegalStateException("mine");
    var broken = new IOException("unplugged");
    var stream =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw broken;
          }

          @Override
          public int read(byte[] into, int at, int most) throws IOException {
            throw broken;
          }
        };
    Loader listening =
        library("id\n1\n")
            .into(T.after("SELECT 1"))
            .onResult(rows -> {
              throw own;
            });

    assertThat(fails(listening::run, FailureKind.UNEXPECTED, "", ALL)).cause().isSameAs(own);
    assertThat(fails(library(Source.of(stream, "in"))::run, FailureKind.IO, "", NOTHING))
        .rootCause()
        .isSameAs(broken);
  }

  @Test
  void readingRowsAdvisesOnlyWhatASourceHas() throws InterruptedException {
    Source missing = Source.of(folder.resolve("none.csv"));
    try (var sink = BufferedDataSink.builder(batch -> {}).build()) {
      fails(() -> missing.lines().into(sink), FailureKind.IO, "", NOTHING);
      Source unclosed = text("a,b\n1,\"2\n");
      assertThat(fails(() -> unclosed.rows().into(sink), FailureKind.BAD_ROW, "22P04", NOTHING))
          .hasMessageEndingWith("quoting with Source.quote() and Source.escape().");
      Source scalar = Source.of(file("a.jsonl", "{\"a\": 1}\n2\n"));
      assertThat(fails(() -> scalar.rows().into(sink), FailureKind.BAD_ROW, "22P04", NOTHING))
          .hasMessageEndingWith("is not a JSON object.");
    }
  }

  @Test
  void aBadLineUnderAPipelineIsStillABadRow() {
    var ids = text("id,n\n1,2\n3\n").rows().map(row -> new Id(1));

    var failure =
        fails(
            library(Source.of(ids, RowMapping.of(Id.class)))::run,
            FailureKind.BAD_ROW,
            "22P04",
            NOTHING);

    assertThat(failure.reject().orElseThrow().line()).isEqualTo(3);
    assertThat(failure).hasMessageNotContaining("Exception");
  }

  @Test
  void aWriterAdvisesOnlyWhatItHasAndOwnsUpToEarlierBatches() {
    var writer = TableWriter.of(db.dataSource(), "t", RowMapping.of(Id.class));
    var whole = BufferedDataSink.transactional(writer.allOrNothing());
    var batches = BufferedDataSink.builder(writer.committingEachBatch()).batchSize(1);
    List<Id> twice = List.of(new Id(1), new Id(1));
    ThrowingCallable inOne =
        () -> {
          try (var sink = whole.build()) {
            for (Id id : twice) {
              sink.push(id);
            }
            sink.commit();
          }
        };
    ThrowingCallable oneByOne =
        () -> {
          try (var sink = batches.build()) {
            for (Id id : twice) {
              sink.push(id);
            }
          }
        };

    assertThat(fails(inOne, FailureKind.BAD_ROW, "23505", NOTHING))
        .hasMessageNotContaining("maxErrors");
    var failure = fails(oneByOne, FailureKind.BAD_ROW, "23505", PART);
    assertThat(failure).hasMessageContaining("Nothing of this batch was loaded.");
    assertThat(failure.rerunResumes()).isFalse();
  }

  @Test
  void aStagedLoadAdvisesOnlyWhatItTakes() throws InterruptedException {
    DataSource source = db.dataSource();
    List<String> id = List.of("id");
    DataSource stranger = db.dataSourceAs("nobody_here", "x");
    db.execute("CREATE TABLE keyless (id int); INSERT INTO t VALUES (1)");
    Table keyless = Table.named("keyless").mode(Mode.UPSERT);

    assertThat(
            fails(
                () -> StagedLoad.open(source, Table.named("u"), id),
                FailureKind.REFUSED,
                "",
                NOTHING))
        .hasMessageEndingWith("does not exist.");
    assertThat(fails(() -> StagedLoad.open(source, keyless, id), FailureKind.REFUSED, "", NOTHING))
        .hasMessageEndingWith("Name a unique key with Table.key().");
    assertThatThrownBy(() -> StagedLoad.open(stranger, T, id))
        .isInstanceOfSatisfying(
            LoadException.class, e -> assertThat(e.kind()).isEqualTo(FailureKind.CONNECTION));
    try (var load = StagedLoad.open(source, T, id)) {
      db.execute(
          "INSERT INTO %s (id, %s, %s) VALUES (1, 0, 7), (2, 0, 8)"
              .formatted(load.stageTable(), StagedLoad.ORDINAL, StagedLoad.ATTEMPT));
      fails(() -> load.publish(Map.of(7L, 1L)), FailureKind.SERVER, "23505", NOTHING);
      load.publish(Map.of(8L, 1L));
      fails(() -> load.publish(Map.of(8L, 1L)), FailureKind.REFUSED, "", ALL);
    }
  }
}
