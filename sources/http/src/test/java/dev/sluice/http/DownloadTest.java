package dev.sluice.http;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.options.Commit;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.testing.Exchange;
import dev.sluice.testing.Exchange.Framing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads from servers that do as they should, each in its own way. */
final class DownloadTest extends ServerFixture {
  @SuppressWarnings("ImmutableEnumChecker") // The scripts have no state.
  enum Server {
    RANGES(_ -> {}),
    NO_RANGES(Exchange::withoutRanges),
    NO_VALIDATOR(Exchange::withoutEntityTag),
    WEAK_TAG(exchange -> exchange.withoutEntityTag().with("ETag", "W/\"1\"")),
    TIME(exchange ->
        exchange.withoutEntityTag().with("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT")),
    CHUNKS(exchange -> exchange.withoutRanges().framedBy(Framing.CHUNKS)),
    BARE(exchange -> exchange.withoutRanges().withoutEntityTag().framedBy(Framing.CLOSE));

    final Consumer<Exchange> script;

    Server(Consumer<Exchange> script) {
      this.script = script;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPlainLoadMakesOneRequest(Server kind) throws IOException {
    String rows = csv(1, 3 * ROWS);
    long size = write("in.csv", rows);
    server.onRequest(kind.script);
    loaderOf("in.csv").run();
    assertLoaded(rows);
    assertThat(server.exchanges()).hasSize(1);
    assertThat(server.bytesSent()).isEqualTo(size);
    assertThat(notices.stream().anyMatch(notice -> notice.contains("no length")))
        .isEqualTo(kind == Server.BARE);
  }

  @ParameterizedTest
  @EnumSource
  void readsTwiceToCreateTheTable(Server kind) throws IOException {
    String rows = csv(1, ROWS);
    write("in.csv", rows);
    db.execute("DROP TABLE t");
    server.onRequest(kind.script);
    loaderOf("in.csv").into(Table.named("t").create()).run();
    assertLoaded(rows);
    assertThat(server.exchanges()).hasSize(kind == Server.RANGES || kind == Server.TIME ? 2 : 1);
  }

  @ParameterizedTest
  @EnumSource
  void loadsFilesOfEverySize(Server kind) throws IOException {
    var all = new StringBuilder();
    List<String> names = new ArrayList<>();
    for (int rows : List.of(1, 900, 0, 1100, ROWS, 5)) {
      String text = csv(100_000 * names.size(), rows);
      names.add(names.size() + ".csv");
      write(names.getLast(), text);
      all.append(text);
    }
    server.onRequest(kind.script);
    loaderOf(names.toArray(String[]::new)).run();
    assertLoaded(all.toString());
  }

  @ParameterizedTest
  @EnumSource
  void anEmptyFileHasNoRows(Server kind) throws IOException {
    write("in.csv", "");
    server.onRequest(kind.script);
    assertThat(loaderOf("in.csv").run().read()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void eachFileInAZipIsAnInput(Server kind) throws IOException {
    try (var zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("in.zip")))) {
      for (int first : List.of(1, 100_000)) {
        zip.putNextEntry(new ZipEntry(first + ".csv"));
        zip.write(csv(first, 5000).getBytes(UTF_8));
      }
    }
    server.onRequest(kind.script);
    loaderOf("in.zip").run();
    assertLoaded(csv(1, 5000) + csv(100_000, 5000));
    assertThat(server.exchanges()).hasSize(1);
  }

  /** The server holds each answer back until others are due, which one at a time never are. */
  @Test
  void asksForManyFilesSideBySideAndForEachByteOnce() throws IOException {
    String[] names = IntStream.range(0, 24).mapToObj(i -> i + ".csv").toArray(String[]::new);
    long size = 0;
    for (int i = 0; i < names.length; i++) {
      size += write(names[i], csv(2000 * i, 2000));
    }
    var heads = new CountDownLatch(8);
    var rests = new CountDownLatch(4);
    var overlapped = new AtomicBoolean(true);
    server.onRequest(exchange -> {
      CountDownLatch latch = exchange.number() <= names.length ? heads : rests;
      latch.countDown();
      try {
        overlapped.compareAndSet(!latch.await(20, TimeUnit.SECONDS), false);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    });
    assertThat(loaderOf(names).run().loaded()).isEqualTo(48_000);
    assertThat(overlapped).isTrue();
    assertThat(server.bytesSent()).isEqualTo(size);
    assertThat(server.exchanges()).hasSize(2 * names.length);
  }

  @Test
  void compressedFilesThatAreBegunBeforeTheirTurnAreFetchedOnceInEachPass() throws IOException {
    String[] names = IntStream.range(0, 8).mapToObj(i -> i + ".gz").toArray(String[]::new);
    long size = 0;
    for (int i = 0; i < names.length; i++) {
      try (var out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(names[i])))) {
        out.write(csv(2500 * i, 2500).getBytes(UTF_8));
      }
      size += Files.size(folder.resolve(names[i]));
    }
    assertThat(loaderOf(names).workers(4).run().loaded()).isEqualTo(20_000);
    assertThat(server.bytesSent()).isEqualTo(size);
    assertThat(loaderOf(names).into(Table.named("u").create()).run().loaded()).isEqualTo(20_000);
    assertThat(server.exchanges()).hasSize((2 + 3) * names.length);
  }

  @Test
  void aLimitOrADryRunLeavesTheLaterFilesUnread() throws IOException {
    String[] names = IntStream.range(0, 30).mapToObj(i -> i + ".csv").toArray(String[]::new);
    Source all = null;
    for (String name : names) {
      write(name, csv(1, 1200));
      Source one = Source.address(server.addressOf(name));
      all = all == null ? one : all.and(one);
    }
    assertThat(loaderOf(names).from(all.limit(10)).run().loaded()).isEqualTo(10);
    assertThat(loaderOf(names).dryRun().firstRows().rows()).hasSize(5);
    assertThat(server.exchanges()).hasSizeLessThanOrEqualTo(2 * (30 + 16));
  }

  @Test
  void unpacksAContentEncoding() throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("in.csv")))) {
      out.write(csv(1, ROWS).getBytes(UTF_8));
    }
    server.onRequest(exchange ->
        exchange
            .with("Content-Encoding", "gzip")
            .cutAfter(exchange.number() == 1 ? 999_999 : 1L << 40));
    loaderOf("in.csv").run();
    assertLoaded(csv(1, ROWS));
    assertThat(server.exchanges().getFirst().header("Accept-Encoding")).contains("identity");
  }

  @Test
  void namesAnEncodingThatItCannotUnpack() throws IOException {
    write("in.csv", csv(1, 1));
    server.onRequest(exchange -> exchange.with("Content-Encoding", "br"));
    assertThat(failure(loaderOf("in.csv"))).contains("the encoding br");
  }

  @Test
  void judgesUtf16FromTheHeadThatItKept() throws IOException {
    Files.writeString(folder.resolve("in.csv"), csv(1, 5000), UTF_16);
    loaderOf("in.csv").run();
    assertLoaded(csv(1, 5000));
    assertThat(server.exchanges()).hasSize(1);
  }

  @Test
  void readsAheadForADecimalMark() throws IOException {
    db.execute("CREATE TABLE prices (id int, price numeric)");
    write("in.csv", "id;price\n" + "1;1,250\n".repeat(300_000) + "2;1,5\n");
    loaderOf("in.csv").into(Table.named("prices")).run();
    assertThat(db.value("SELECT sum(price) FROM prices")).isEqualTo("375001.500");
  }

  @Test
  void takesShorterRangesThanItAskedFor() throws IOException {
    long size = write("in.csv", csv(1, ROWS));
    server.onRequest(exchange -> exchange.withRangesOfAtMost(150_000));
    loaderOf("in.csv").run();
    assertLoaded(csv(1, ROWS));
    assertThat(server.bytesSent()).isEqualTo(size);
    assertThat(notices).noneMatch(notice -> notice.contains("again"));
  }

  @Test
  void filesMayDifferOnlyInTheirQuery() throws IOException {
    write("1", csv(1, 2));
    write("2", csv(3, 2));
    server.onRequest(exchange -> exchange.send(exchange.parameter("page").orElseThrow()));
    loaderOf("export?page=1", "export?page=2").run();
    assertLoaded(csv(1, 2) + csv(3, 2));
    assertThatThrownBy(loaderOf("export?page=1&sig=a", "export?page=1&sig=b")::run)
        .hasMessageContaining("/export is given twice");
  }

  @Test
  void aFeedIsCommittedAsItComesAndMayBeSilent() throws IOException {
    System.setProperty("sluice.transfer.timeout", "1");
    long size = write("feed", csv(1, 3));
    server.onRequest(
        exchange -> exchange.withoutRanges().framedBy(Framing.CHUNKS).stallAfter(size));
    var stop = new AtomicBoolean();
    var load =
        CompletableFuture.supplyAsync(
            loaderOf("feed")
                    .commit(Commit.BATCH)
                    .flushInterval(Duration.ofMillis(50))
                    .cancelWhen(stop::get)
                ::run);
    db.await("(SELECT count(*) FROM t) = 3");
    db.execute("SELECT pg_sleep(1.5)");
    stop.set(true);
    assertThatThrownBy(load::join).hasMessageContaining("cancelled");
    assertThat(server.exchanges()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource
  void givesRowsToAPipeline(Server kind) throws Exception {
    write("in.csv", csv(1, ROWS));
    server.onRequest(kind.script);
    List<String> lines = new ArrayList<>();
    try (var sink = BufferedDataSink.<String>builder(lines::addAll).workers(1).build()) {
      Source.address(server.addressOf("in.csv")).lines().into(sink);
    }
    assertThat(lines).isEqualTo(csv(1, ROWS).lines().toList());
  }

  @Test
  void tunes() throws IOException {
    write("in.csv", csv(1, 2000));
    assertThat(loaderOf("in.csv").tune(Duration.ofSeconds(2)).sampleRows()).isEqualTo(2000);
  }

  @Test
  void namesASchemeThatItDoesNotKnow() {
    assertThatThrownBy(loader("gopher://127.0.0.1/in.csv")::run).hasMessageContaining("gopher://");
  }
}
