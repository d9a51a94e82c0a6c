package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Exchange;
import dev.sluice.testing.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses among the command's files. */
final class AddressCommandTest extends CommandFixture {
  private FileServer server;

  @BeforeEach
  void startServer() throws IOException {
    db.execute("CREATE TABLE t (id int, note text)");
    server = FileServer.of(folder);
  }

  @AfterEach
  void stopServer() throws IOException {
    server.close();
  }

  @Test
  void mixesWithLocalFilesAndNeedsNoWitness() throws Exception {
    Files.createDirectory(folder.resolve("plain"));
    for (String name : List.of("plain/a.csv", "b.tsv", "remote.csv")) {
      write(name, "id,note\n1,a\n");
    }
    Process load;
    try (var lock = db.dataSource().getConnection();
        var statement = lock.createStatement()) {
      statement.execute("BEGIN; LOCK t");
      load = sluice.start("load", "plain", "*.tsv", server.addressOf("remote.csv"), "-t", "t");
      db.await("EXISTS (SELECT FROM pg_locks WHERE relation = 't'::regclass AND NOT granted)");
      assertThat(load.children()).isEmpty();
    }
    assertThat(sluice.finish(load).err()).contains("Loaded 3 rows");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void manyFilesFitASmallHeap(boolean ranges) throws Exception {
    write("in.csv", "id,note", 1500, id -> id + "," + "x".repeat(1000));
    server.onRequest(exchange -> {
      Exchange file = exchange.send("in.csv");
      if (!ranges) {
        file.withoutRanges();
      }
    });
    Stream<String> addresses = IntStream.range(0, 60).mapToObj(i -> server.addressOf(i + ".csv"));
    String[] arguments =
        Stream.concat(Stream.of("load", "-t", "t"), addresses).toArray(String[]::new);
    assertThat(sluice.inHeap("32m").run(arguments).err()).contains("Loaded 90,000 rows");
  }

  @Test
  void aSignalEndsAStalledLoad() throws Exception {
    write("in.csv", "id,note", 100_000, id -> id + ",note");
    server.onRequest(exchange -> exchange.stallAfter(500_000));
    Process load = sluice.start("load", server.addressOf("in.csv"), "-t", "t");
    db.await("EXISTS (SELECT FROM pg_locks WHERE relation = 't'::regclass)");
    load.toHandle().destroy();
    assertThat(sluice.finish(load).err())
        .contains("The load was cancelled.", "Nothing was loaded.");
  }

  @Test
  void anAddressInTheWrongPlaceShowsNoSecret() throws Exception {
    String address = server.addressOf("in.csv?token=hunter2").replace("//", "//me:hunter2@");
    Command.Outcome outcome = sluice.run(address, "--json");
    assertThat(outcome.status()).isEqualTo(Main.WRONG_FLAGS);
    assertThat(outcome.err() + outcome.out()).contains("in.csv").doesNotContain("hunter2");
  }
}
