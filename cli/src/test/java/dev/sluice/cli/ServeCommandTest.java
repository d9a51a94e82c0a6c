package dev.sluice.cli;

import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.connect.ConnectionSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest {
  @TempDir Path folder;

  @Test
  void servesLoadsAndClientsUntilItIsSignalled() throws Exception {
    Path dir = folder.resolve("the user's db");
    String file = Files.writeString(folder.resolve("in.csv"), "id\n7\n").toString();
    Process serve = new Command(folder, "").start("serve", dir.toString());
    try {
      String psql = awaitAnnouncement(serve);
      assertThat(psql).doesNotContain(Files.readString(dir.resolve("password")).strip());

      assertThat(
              InProcess.sluice("load", file, "-t", "t", "--create", "--embedded", dir + "").err())
          .contains("Loaded 1 row");
      assertThat(InProcess.sluice("serve", dir.toString()).err()).contains("already being served");
      var settings = ConnectionSettings.resolve(psql.split("'", -1)[1], Map.of());
      try (Connection client = settings.dataSource().getConnection();
          ResultSet rows = client.createStatement().executeQuery("TABLE t")) {
        assertThat(rows.next() ? rows.getInt(1) : 0).isEqualTo(7);
      }
    } finally {
      serve.toHandle().destroy();
      serve.waitFor();
    }
    assertThat(serve.exitValue()).isZero();
    assertThat(dir.resolve("data/postmaster.pid")).doesNotExist();
    assertThat(dir.resolve("port")).doesNotExist();
  }

  private String awaitAnnouncement(Process serve) throws Exception {
    try (var changes = folder.getFileSystem().newWatchService()) {
      var key = folder.register(changes, ENTRY_MODIFY);
      while (!Files.readString(folder.resolve(".out")).contains("GUI")) {
        assertThat(serve.isAlive()).as(Files.readString(folder.resolve(".err"))).isTrue();
        changes.poll(1, SECONDS);
        key.pollEvents();
        key.reset();
      }
      String out = Files.readString(folder.resolve(".out"));
      return out.substring(out.indexOf("psql"));
    }
  }
}
