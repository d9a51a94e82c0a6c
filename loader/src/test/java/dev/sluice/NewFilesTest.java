package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.options.FileMatch;
import dev.sluice.report.LoadException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewFilesTest extends LoadFixture {
  private Path inbox;

  @BeforeEach
  void createInbox() throws IOException {
    inbox = Files.createDirectory(folder.resolve("in"));
    db.execute("CREATE TABLE t (id int)");
  }

  private Path arrive(String name, String text) {
    return file("in/" + name, text);
  }

  private Loader feed() {
    return loader(Source.of(inbox)).newFiles();
  }

  @Test
  void loadsEachFileOnceWhateverArrivesLateOrIsArchived() throws IOException {
    assertThat(feed().run().loaded()).isZero();
    Path first = arrive("01.csv", "id\n1\n");
    arrive("03.csv", "id\n3\n\nx\n");
    assertThat(lenient(feed()).run().loaded()).isEqualTo(2);
    arrive("02.csv", "id\n2\n");
    Files.delete(first);

    assertThat(feed().dryRun().firstRows().rows()).containsExactly(List.of(Optional.of("2")));
    assertThat(feed().run().loaded()).isEqualTo(1);
    assertThat(feed().run().loaded()).isZero();

    assertThat(rows()).containsExactly("1", "2", "3");
    assertThat(
            db.rows(
                "SELECT table_name, right(file, 6), size, sha256 = encode(sha256('id\n1\n'), 'hex'), records, rejected FROM sluice_state.loaded_files ORDER BY file"))
        .containsExactly(
            "public.t|01.csv|5|t|1|0", "public.t|02.csv|5|f|1|0", "public.t|03.csv|8|f|2|1");
  }

  @Test
  void anUnchangedFileIsNotOpened() {
    var opened = new AtomicInteger();
    InputFile file =
        new InputFile() {
          @Override
          public String name() {
            return "remote.csv";
          }

          @Override
          public Optional<String> identity() {
            return Optional.of("remote");
          }

          @Override
          public String version() {
            return "1";
          }

          @Override
          public OptionalLong size() {
            return OptionalLong.of(5);
          }

          @Override
          public InputStream open(long offset) {
            opened.incrementAndGet();
            return new ByteArrayInputStream("id\n1\n".getBytes(UTF_8), (int) offset, 5);
          }
        };
    loader(Source.of(file)).newFiles().run();
    opened.set(0);

    loader(Source.of(file)).newFiles().run();

    assertThat(opened).hasValue(0);
    assertThat(rows()).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({"BY_NAME,true,2", "BY_CONTENT,true,1", "BY_NAME,false,2", "BY_CONTENT,false,1"})
  void aCopyIsAmbiguousUntilSettled(FileMatch match, boolean later, int rows) {
    arrive("monday.csv", "id\n1\n");
    if (later) {
      feed().run();
    }
    arrive("resent.csv", "id\n1\n");

    assertThat(failure(feed()))
        .hasMessageContainingAll(
            "resent.csv", "monday.csv", "--new-files=by-name", "--new-files=by-content");
    feed().newFiles(match).run();
    feed().run();

    assertThat(rows()).hasSize(rows);
  }

  @Test
  void aChangedFileIsAmbiguousAndATouchedOneIsNot() throws IOException {
    Path file = arrive("a.csv", "id\n1\n");
    feed().run();
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(feed().run().loaded()).isZero();
    arrive("a.csv", "id\n7\n");

    assertThat(failure(feed())).hasMessageContainingAll("a.csv", "has changed");
    assertThat(feed().newFiles(FileMatch.BY_NAME).run().loaded()).isZero();
    assertThat(feed().newFiles(FileMatch.BY_CONTENT).run().loaded()).isEqualTo(1);
    assertThat(rows()).containsExactly("1", "7");
  }

  @Test
  void filesWithNoRowsAreNoCopiesAndMayBeFilledLater() {
    arrive("a.csv", "id\n");
    arrive("b.csv", "id\n");
    arrive("e.csv", "");
    feed().run();
    arrive("c.csv", "id\n");
    arrive("a.csv", "id\n1\n");

    feed().run();

    assertThat(rows()).containsExactly("1");
  }

  @Test
  void aFailedLoadRecordsNothing() {
    arrive("a.csv", "id\n1\n");
    arrive("b.csv", "id\nx\n");
    failure(feed());
    arrive("b.csv", "id\n2\n");

    feed().run();

    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  void ofTwoRunsAtOnceOnlyOneLoadsAFile() throws Exception {
    feed().run();
    arrive("a.csv", "id\n1\n");
    CompletableFuture<LoadException> slow;
    try (Connection _ = holding("SELECT pg_advisory_xact_lock(7)")) {
      slow = inBackground(() -> failure(feed().into(T.before("SELECT pg_advisory_xact_lock(7)"))));
      awaitLockWaiter();
      arrive("b.csv", "id\n2\n");
      feed().run();
    }

    assertThat(slow.get()).hasMessageContaining("Another run has loaded");
    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  void theHistoryOutlivesRewritesAndRenamesButNotItsTable() {
    arrive("a.csv", "id\n1\n");
    feed().run();
    db.execute("VACUUM FULL t");
    db.execute("TRUNCATE t; ALTER TABLE t RENAME TO u");
    assertThat(feed().into(Table.named("u")).run().loaded()).isZero();

    db.execute("DROP TABLE u; CREATE TABLE u (id int)");
    assertThat(feed().into(Table.named("u")).run().loaded()).isEqualTo(1);

    db.execute("CREATE TABLE restored AS TABLE u; DROP TABLE u; ALTER TABLE restored RENAME TO u");
    assertThat(feed().into(Table.named("u")).run().loaded()).isZero();

    db.execute(
        "DELETE FROM sluice_state.loaded_files WHERE table_name = 'public.u' AND file LIKE '%/a.csv'");
    assertThat(feed().into(Table.named("u")).run().loaded()).isEqualTo(1);
  }

  @Test
  void aHistoryStaysWithItsTableWhenNamesAreSwapped() {
    db.execute("CREATE TABLE u (id int)");
    arrive("a.csv", "id\n1\n");
    feed().run();
    arrive("b.csv", "id\n2\n");
    feed().into(Table.named("u")).run();
    db.execute("ALTER TABLE t RENAME TO old; ALTER TABLE u RENAME TO t");

    assertThat(feed().run().loaded()).isZero();
    assertThat(feed().into(Table.named("old")).run().loaded()).isEqualTo(1);
  }

  @Test
  void aCopyThatIsSwappedInHasHadTheSameFiles() {
    arrive("a.csv", "id\n1\n");
    feed().run();
    db.execute("ALTER TABLE t RENAME TO old; CREATE TABLE t AS TABLE old");

    assertThat(feed().run().loaded()).isZero();
    assertThat(feed().into(Table.named("old")).run().loaded()).isZero();
  }

  @Test
  void afterARestoreOnlyTheNameCounts() {
    db.execute("CREATE TABLE u (id int)");
    arrive("a.csv", "id\n1\n");
    feed().run();
    db.execute("UPDATE sluice_state.files SET registry = 1, relation = 'u'::regclass");

    assertThat(feed().into(Table.named("u")).run().loaded()).isEqualTo(1);
    assertThat(feed().run().loaded()).isZero();
  }

  @Test
  void finishesAnUnfinishedLoadBeforeTheRest() {
    db.execute("ALTER TABLE t ADD CONSTRAINT small CHECK (id <> 4)");
    arrive("b.csv", "id\n1\n2\n");
    arrive("c.csv", "id\n3\n4\n");
    failure(loader(Source.of(inbox)).commit(Commit.BATCH).batchSize(1));
    db.execute("ALTER TABLE t DROP CONSTRAINT small");
    arrive("a.csv", "id\n5\n");

    assertThat(feed().run().loaded()).isEqualTo(2);

    assertThat(rows()).containsExactly("1", "2", "3", "4", "5");
    assertThat(db.rows("SELECT sum(records) FROM sluice_state.loaded_files")).containsExactly("5");
  }

  @Test
  void aFailedAfterRunsAgainAndLoadsNothingTwice() {
    arrive("a.csv", "id\n1\n");
    Loader loader = feed().into(T.after("INSERT INTO log VALUES (1)"));
    failure(loader);
    db.execute("CREATE TABLE log (n int)");

    loader.run();

    assertThat(rows()).containsExactly("1");
    assertThat(db.rows("TABLE log")).containsExactly("1");
  }

  @Test
  void anArchiveIsOneFileAndLoadsOnSeveralConnections() throws IOException {
    try (var zip = new ZipOutputStream(Files.newOutputStream(inbox.resolve("day.zip")))) {
      for (String name : List.of("a.csv", "b.csv")) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(scatteredIds(500).getBytes(UTF_8));
      }
    }

    assertThat(parallel(feed()).run().plan().orElseThrow().connections()).isEqualTo(3);
    feed().run();

    assertThat(rows()).hasSize(1000);
    assertThat(db.rows("SELECT right(file, 7), records FROM sluice_state.loaded_files"))
        .containsExactly("day.zip|1000");
  }

  @Test
  void aLoadIdKnowsItsFilesByName() throws IOException {
    Path first = arrive("01.csv", "id\n1\n");
    arrive("03.csv", "id\n3\n");
    Loader named = loader(Source.of(inbox)).loadId("feed");
    named.run();
    arrive("02.csv", "id\n2\n");
    named.commit(Commit.BATCH).run();
    arrive("00.csv", "id\n0\n");
    named.run();
    assertThat(rows()).containsExactly("0", "1", "2", "3");

    Files.delete(first);

    assertThat(failure(named)).hasMessageContainingAll("01.csv", "--new-files");
  }
}
