package dev.sluice.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Loader;
import dev.sluice.spi.StoreException;
import dev.sluice.testing.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.SdkClientException;

/** What a real server will not do on demand, from one that speaks just enough of S3. */
final class S3FaultTest extends S3Fixture {
  private static final String TEXT = csv(1, 10_000, "a");

  private FileServer server;

  @Override
  String endpoint() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("bucket")).resolve("in.csv"), TEXT);
    server = FileServer.of(folder);
    return server.address();
  }

  @AfterEach
  void stopServer() throws IOException {
    System.clearProperty("sluice.transfer.timeout");
    server.close();
  }

  @Test
  void oneObjectIsOneSignedRequest() {
    assertThat(loader("s3://bucket/in.csv").run().loaded()).isEqualTo(10_000);
    assertThat(server.exchanges()).hasSize(1);
    assertThat(server.exchanges().getFirst().header("Authorization").orElseThrow()).contains(USER);
  }

  @Test
  void aKnownObjectIsOnlyListed() throws IOException {
    Loader feed = loader("s3://bucket/").newFiles();
    feed.run();
    int before = server.exchanges().size();

    assertThat(feed.run().loaded()).isZero();
    assertThat(server.exchanges()).hasSize(before + 1);

    Files.writeString(folder.resolve("bucket/early.csv"), csv(0, 1, "b"));
    assertThat(feed.run().loaded()).isEqualTo(1);
  }

  @Test
  void goesOnAfterEachKindOfFault() {
    System.setProperty("sluice.transfer.timeout", "5");
    server.onRequest(exchange -> {
      switch (exchange.number()) {
        case 1, 4 -> exchange.answer(503, "<Error><Code>SlowDown</Code></Error>");
        case 3 -> exchange.cutAfter(500_000);
        case 5 -> exchange.stallAfter(500_000);
        default -> {}
      }
    });
    assertThat(loader("s3://bucket").run().loaded()).isEqualTo(10_000);
    assertThat(server.bytesSent()).isEqualTo(TEXT.length());
  }

  @Test
  void anObjectIsHeldToItsListedVersion() throws IOException {
    Files.writeString(folder.resolve("new.csv"), TEXT);
    server.onRequest(exchange -> exchange.send(exchange.number() == 1 ? "bucket" : "new.csv"));
    assertThatThrownBy(loader("s3://bucket/*.csv")::run).hasMessageContaining("in.csv changed");
  }

  @Test
  void aStalledLoadIsCancelledAndHangsUp() throws InterruptedException {
    var asked = new AtomicBoolean();
    server.onRequest(exchange -> asked.set(exchange.stallAfter(100_000).number() > 0));
    assertThatThrownBy(loader("s3://bucket/in.csv").cancelWhen(asked::get)::run)
        .hasMessageContaining("cancelled");
    while (server.openConnections() > 0) {
      Thread.sleep(10);
    }
  }

  @Test
  void signsForTheRegionThatTheServerNames() {
    server.onRequest(exchange -> {
      if (!exchange.header("Authorization").orElseThrow().contains("/eu-west-1/")) {
        exchange
            .answer(301, "<Error><Code>PermanentRedirect</Code></Error>")
            .with("x-amz-bucket-region", "eu-west-1");
      }
    });
    assertThat(loader("s3://bucket/in.csv").run().loaded()).isEqualTo(10_000);
  }

  /** The provider is the test's own, and stands for a chain that finds nothing. */
  @Test
  void withoutCredentialsItAsksAsAnyoneAndSaysSo() {
    server.onRequest(exchange -> exchange.answer(403, "<Error><Code>AccessDenied</Code></Error>"));
    var service =
        new Service(() -> {
          throw SdkClientException.create("none");
        });
    try (var store = new S3Store(service)) {
      assertThatThrownBy(() -> store.file("s3://bucket/in.csv").fetch(0, 1))
          .isInstanceOfSatisfying(
              StoreException.class, e -> assertThat(e.wayOut()).contains("No AWS credentials"));
    }
    assertThat(server.exchanges().getFirst().header("Authorization")).isEmpty();
  }

  @Test
  void aKeyWithBracketsNeedsNoRightToList() throws IOException {
    Files.writeString(folder.resolve("bucket/in[1].csv"), csv(7, 1, "a"));
    server.onRequest(exchange ->
        exchange
            .parameter("list-type")
            .ifPresent(_ -> exchange.answer(403, "<Error><Code>AccessDenied</Code></Error>")));
    assertThat(idsAt("s3://bucket/in[1].csv")).isEqualTo("7");
    assertThatThrownBy(loader("s3://bucket/*.csv")::run).hasMessageContaining("403 AccessDenied");
  }

  @Test
  void credentialsInTheAddressAreRefusedUnseen() {
    assertThatThrownBy(loader("s3://me:hunter2@bucket/in.csv")::run)
        .hasMessageContaining("AWS_ACCESS_KEY_ID")
        .hasMessageNotContaining("hunter2");
  }
}
