package dev.sluice.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.testing.Exchange.Framing;
import dev.sluice.testing.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Parquet from a web server. */
final class ParquetOverHttpTest extends ParquetFixture {
  private FileServer server;

  @BeforeEach
  void startServer() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    server = FileServer.of(folder);
  }

  @AfterEach
  void stopServer() throws IOException {
    server.close();
  }

  /** Three row groups, in each of which the names take megabytes. */
  private Path writeLarge() throws IOException {
    var random = new Random(1);
    return writeNames(
        "in.parquet",
        1200,
        _ -> {
          byte[] noise = new byte[4000];
          random.nextBytes(noise);
          return HexFormat.of().formatHex(noise);
        });
  }

  private Loader remote() {
    return loader(Source.address(server.addressOf("in.parquet")));
  }

  @Test
  void downloadsOnlyTheColumnsThatItNeeds() throws IOException {
    long size = Files.size(writeLarge());
    assertThat(remote().into(T.ignore("name")).run().loaded()).isEqualTo(1200);
    assertThat(server.bytesSent()).isLessThan(size / 10);
  }

  @Test
  void goesOnWithinARangeThatIsCut() throws IOException {
    writeLarge();
    server.onRequest(exchange -> exchange.cutAfter(exchange.number() == 4 ? 100_000 : 1L << 40));
    remote().run();
    assertThat(db.value("SELECT count(DISTINCT name), sum(id) FROM t")).isEqualTo("1200|720600");
  }

  @Test
  void aFileThatChangesAfterItsFooterWasReadStopsTheLoad() throws IOException {
    Files.copy(writeLarge(), folder.resolve("new"));
    server.onRequest(exchange -> exchange.send(exchange.number() > 3 ? "new" : "in.parquet"));
    assertThat(failure(remote())).contains("changed while it was being loaded");
  }

  @ParameterizedTest
  @EnumSource
  void withoutRangesItIsDownloadedOnce(Framing framing) throws IOException {
    long size = Files.size(writeLarge());
    server.onRequest(exchange -> exchange.withoutRanges().framedBy(framing));
    assertThat(remote().run().loaded()).isEqualTo(1200);
    assertThat(server.bytesSent()).isEqualTo(size);
  }

  @Test
  void aLongFooterIsDownloadedOnce() throws IOException {
    var tinyGroups = smallPages().rowGroupTargetRows(2);
    long size =
        Files.size(
            write(
                "in.parquet",
                ID_AND_NAME,
                tinyGroups,
                2000,
                (row, id) -> row.setInt("id", id).setString("name", "x".repeat(50) + id)));
    assertThat(remote().run().loaded()).isEqualTo(2000);
    // The reader asks for a little more than each row group.
    assertThat(server.bytesSent()).isLessThanOrEqualTo(size + 100 * 1000);
  }
}
