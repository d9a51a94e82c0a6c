package dev.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.Loader;
import dev.sluice.http.DownloadTest.Server;
import dev.sluice.options.Commit;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.testing.Exchange;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that cut, stall, refuse, or change the file. */
final class BrokenTransferTest extends ServerFixture {
  private static final String TEXT = csv(1, ROWS);

  /** At the end of a line, where nothing but the length shows a cut. */
  private static final int HALF = TEXT.indexOf('\n', TEXT.length() / 2) + 1;

  @BeforeEach
  void writeFile() throws IOException {
    write("in.csv", TEXT);
  }

  @ParameterizedTest
  @EnumSource(names = "BARE", mode = EnumSource.Mode.EXCLUDE)
  void goesOnAfterACut(Server kind) {
    server.onRequest(
        kind.script.andThen(
            exchange -> exchange.cutAfter(exchange.number() == 1 ? HALF : 1L << 40)));
    loaderOf("in.csv").run();
    assertLoaded(TEXT);
    boolean pinned = kind == Server.RANGES || kind == Server.TIME;
    assertThat(server.bytesSent()).isEqualTo(TEXT.length() + (pinned ? 0 : HALF));
    assertThat(notices).anyMatch(notice -> notice.contains("again: the transfer was cut off"));
  }

  @ParameterizedTest
  @EnumSource(names = {"RANGES", "NO_RANGES", "CHUNKS"})
  void aShortBodyFailsTheLoad(Server kind) {
    server.onRequest(
        kind.script.andThen(exchange -> exchange.cutAfter(exchange.number() == 1 ? HALF : 0)));
    assertThat(failure(loaderOf("in.csv"))).contains("cut off", "Gave up after 3 tries");
  }

  /** The new file has the old one's size. */
  @ParameterizedTest
  @EnumSource(names = "BARE", mode = EnumSource.Mode.EXCLUDE)
  void neverMixesTwoVersions(Server kind) throws IOException {
    write("new.csv", TEXT.replace(",x", ",y"));
    server.onRequest(
        kind.script.andThen(exchange -> {
          if (exchange.number() == 1) {
            exchange.cutAfter(HALF);
          } else if (kind == Server.TIME) {
            exchange.send("new.csv").with("Last-Modified", "Tue, 02 Jan 2024 00:00:00 GMT");
          } else {
            exchange.send("new.csv");
          }
        }));
    assertThat(failure(loaderOf("in.csv"))).contains("in.csv changed while it was being loaded");
  }

  @Test
  void aTimeOfJustNowIsNoValidator() {
    String now = "Mon, 01 Jan 2024 00:00:00 GMT";
    server.onRequest(exchange ->
        exchange
            .withoutEntityTag()
            .with("Date", now)
            .with("Last-Modified", now)
            .cutAfter(exchange.number() == 1 ? HALF : 1L << 40));
    loaderOf("in.csv").run();
    assertThat(server.exchanges().getLast().header("Range")).isEmpty();
  }

  @Test
  void aServerMayStopSendingRanges() {
    server.onRequest(exchange -> {
      if (exchange.number() == 1) {
        exchange.cutAfter(HALF);
      } else {
        exchange.withoutRanges();
      }
    });
    loaderOf("in.csv").run();
    assertLoaded(TEXT);
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1_000_000})
  void goesOnAfterAStall(int bytes) {
    System.setProperty("sluice.transfer.timeout", "1");
    server.onRequest(exchange -> exchange.stallAfter(exchange.number() == 1 ? bytes : 1L << 40));
    loaderOf("in.csv").run();
    assertLoaded(TEXT);
    assertThat(notices).anyMatch(notice -> notice.contains("sent nothing for 1 second"));
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 100, 1_000_000})
  void aStalledLoadIsCancelledAtOnceAndHangsUp(int bytes) throws InterruptedException {
    var due = new AtomicLong(Long.MAX_VALUE);
    server.onRequest(exchange -> {
      exchange.stallAfter(bytes);
      due.set(System.currentTimeMillis() + 300);
    });
    Loader loader = loaderOf("in.csv").cancelWhen(() -> System.currentTimeMillis() > due.get());
    assertThat(catchThrowableOfType(LoadException.class, loader::run).kind())
        .isEqualTo(FailureKind.CANCELLED);
    assertThat(System.currentTimeMillis() - due.get()).isLessThan(10_000);
    while (server.openConnections() > 0) {
      Thread.sleep(10);
    }
  }

  @Test
  void anInterruptCancelsTheFirstRequests() {
    Thread caller = Thread.currentThread();
    server.onRequest(exchange -> {
      if (exchange.stallAfter(-1).number() == 2) {
        caller.interrupt();
      }
    });
    LoadException failure = catchThrowableOfType(LoadException.class, loaderOf("a", "b")::run);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure.kind()).isEqualTo(FailureKind.CANCELLED);
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 500, 503})
  void waitsAsLongAsABusyServerAsks(int status) {
    server.onRequest(exchange -> {
      if (exchange.number() == 1) {
        exchange.answer(status, "id,note\n0,busy\n").with("Retry-After", "1");
      }
    });
    long start = System.nanoTime();
    loaderOf("in.csv").run();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
    assertLoaded(TEXT);
  }

  @Test
  void givesUpOnAServerThatStaysBusy() {
    server.onRequest(exchange -> exchange.answer(503, ""));
    System.setProperty("sluice.transfer.pause", "100");
    long start = System.nanoTime();
    assertThat(failure(loaderOf("in.csv"))).contains("503", "Gave up after 3 tries");
    // The pause doubles, and is cut by up to a quarter.
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(225));
    server.onRequest(exchange -> exchange.answer(429, "").with("Retry-After", "3600"));
    assertThat(failure(loaderOf("in.csv"))).contains("429", "in 60 minutes");
  }

  @ParameterizedTest
  @ValueSource(ints = {202, 302, 304, 400, 401, 403, 404, 410, 501})
  void anyOtherStatusFailsAtOnce(int status) {
    server.onRequest(exchange -> exchange.answer(status, "id,note\n0,error\n"));
    assertThat(failure(loaderOf("in.csv"))).contains("in.csv: the server answered " + status);
    assertThat(server.exchanges()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"RANGES", "NO_RANGES", "CHUNKS"})
  void resumesFromAnAddressThatIsSignedAnew(Server kind) {
    server.onRequest(exchange -> {
      kind.script.accept(exchange);
      if (exchange.parameter("sig").orElseThrow().equals("first")) {
        exchange.cutAfter(HALF).answer(exchange.number() == 1 ? 0 : 403, "");
        if (exchange.number() > 1) {
          db.await("EXISTS (TABLE t)");
        }
      }
    });
    assertThatThrownBy(loaderOf("in.csv?sig=first").commit(Commit.BATCH).batchBytes(100_000)::run)
        .hasMessageContaining("403");
    assertThat(db.rows("TABLE sluice_state.ledger").toString()).doesNotContain("first");
    loaderOf("in.csv?sig=second").commit(Commit.BATCH).run();
    assertLoaded(TEXT);
    assertThat(notices).anyMatch(notice -> notice.startsWith("Resuming"));
  }

  @ParameterizedTest
  @EnumSource(names = {"RANGES", "NO_RANGES"})
  void survivesRandomFaults(Server kind) throws IOException {
    System.setProperty("sluice.transfer.tries", "20");
    String[] names = IntStream.range(0, 20).mapToObj(i -> i + ".csv").toArray(String[]::new);
    var all = new StringBuilder();
    for (int i = 0; i < names.length; i++) {
      write(names[i], csv(10_000 * i, 400 * i));
      all.append(csv(10_000 * i, 400 * i));
    }
    server.onRequest(kind.script.andThen(BrokenTransferTest::strike));
    loaderOf(names).run();
    assertLoaded(all.toString());
  }

  private static void strike(Exchange exchange) {
    var random = new Random(7919L * exchange.number() * exchange.number());
    switch (random.nextInt(8)) {
      case 0 -> exchange.answer(502, "");
      case 1 -> exchange.cutAfter(-1);
      case 2, 3 -> exchange.cutAfter(random.nextInt(600_000));
      case 4 -> exchange.withRangesOfAtMost(1 + random.nextInt(300_000));
      default -> {}
    }
  }
}
