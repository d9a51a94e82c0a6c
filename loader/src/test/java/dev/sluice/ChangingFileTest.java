package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file's header and types hold for one version of it, so any other stops the load. */
class ChangingFileTest extends LoadFixture {
  private static final String OLD = "id,debit,credit\n" + lines(11, 20, id -> id + ",1,2");
  private static final String SWAPPED = "id,credit,debit\n" + lines(11, 20, id -> id + ",2,1");

  private interface Change {
    void make() throws IOException;
  }

  private static byte[] packed(String name, String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        name.endsWith(".gz")
            ? new GZIPOutputStream(bytes)
            : name.endsWith(".zip") ? new ZipOutputStream(bytes) : bytes) {
      if (out instanceof ZipOutputStream zip) {
        zip.putNextEntry(new ZipEntry("in.csv"));
      }
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  /** The old time keeps a change from falling within the same tick of the file system's clock. */
  private Path oldFile(String name, String text) throws IOException {
    return Files.setLastModifiedTime(file(name, packed(name, text)), FileTime.fromMillis(0));
  }

  /** Makes the change while the load waits to store the id 1, and returns its message. */
  private String failureAfter(Loader loader, Change change) throws Exception {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, debit int, credit int)");
    try (Connection other = holding("INSERT INTO t VALUES (1)")) {
      var load = inBackground(() -> failure(loader.workers(1).queueLimit(1).batchSize(1)));
      awaitLockWaiter();
      change.make();
      other.rollback();
      return load.join().getMessage();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "b.csv,was replaced",
    "b.csv,was written to",
    "b.csv,grew",
    "b.csv,was cut",
    "b.csv.gz,was replaced",
    "b.csv.gz,was cut",
    "b.zip,was replaced",
    "b.zip,grew"
  })
  void aFileThatChangesAfterItsHeaderWasReadIsNotLoaded(String name, String how) throws Exception {
    Path file = oldFile(name, OLD);
    byte[] content =
        packed(
            name,
            how.equals("grew") ? SWAPPED + "21,2,1\n" : how.equals("was cut") ? "id\n" : SWAPPED);
    Source first = text("id,debit,credit\n" + lines(1, 10, id -> id + ",1,2"));
    String message =
        failureAfter(
            loader(first.and(Source.of(file))).commit(Commit.BATCH),
            how.equals("was replaced")
                ? () -> Files.move(file("new", content), file, StandardCopyOption.ATOMIC_MOVE)
                : () -> Files.write(file, content));
    assertThat(message).contains(name + " " + how + " while it was being loaded");
    assertThat(db.value("SELECT max(id) FROM t")).isEqualTo("10");
  }

  @Test
  void aFileThatChangesOnceItIsReadIsNotCommitted() throws Exception {
    Path file = oldFile("a.csv", OLD);
    Source last = text("id,debit,credit\n" + lines(1, 10, id -> id + ",1,2"));
    Loader loader = loader(Source.of(file).and(last)).method(Method.INSERT);
    assertThat(failureAfter(loader, () -> Files.writeString(file, OLD + "21,1,2\n")))
        .contains("a.csv grew");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aFileThatChangesAfterItsTypesWereChosenMakesNoTable() throws IOException {
    Path file = oldFile("a.csv", "The Id\n1\n");
    Loader loader =
        loader(Source.of(file))
            .into(T.create())
            .onNotice(rename -> {
              try {
                Files.writeString(file, "The Id\n2\n");
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    assertThat(failure(loader)).hasMessageContaining("a.csv was written to");
    assertThat(db.value("SELECT to_regclass('t') IS NULL")).isEqualTo("t");
  }
}
