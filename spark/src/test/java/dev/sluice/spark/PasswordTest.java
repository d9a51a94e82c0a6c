package dev.sluice.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;

final class PasswordTest extends ClusterTest {
  private final String password = UUID.randomUUID().toString();
  private final List<String> shown = new CopyOnWriteArrayList<>();

  private final QueryExecutionListener plans =
      new QueryExecutionListener() {
        @Override
        public void onSuccess(String action, QueryExecution query, long nanos) {
          shown.add(query.toString());
        }

        @Override
        public void onFailure(String action, QueryExecution query, Exception failure) {
          shown.add(query.logical().toString());
        }
      };

  @Test
  void thePasswordIsInNoPlanLogEventOrException() throws Exception {
    String role = db.createRole();
    db.execute(
        """
        ALTER ROLE %1$s PASSWORD '%2$s'; GRANT CREATE ON SCHEMA public TO %1$s;
        CREATE TABLE t (id smallint); GRANT SELECT, INSERT ON t TO %1$s
        """
            .formatted(role, password));
    String place = db.host() + ":" + db.port() + "/" + db.name();
    String uri = "postgres://" + role + ":" + password + "@" + place;
    String jdbc = "jdbc:postgresql://" + place + "?user=" + role + "&password=" + password;

    spark.listenerManager().register(plans);
    writer("SELECT 1 AS id").option("url", uri).save();
    writer("SELECT 2 AS id").option("URL", jdbc).save();
    writer("SELECT 3 AS id")
        .options(Map.of("url", "postgres://" + place, "user", role, "password", password))
        .save();
    showFailure(writer("SELECT 40000 AS id").option("url", uri)::save);
    showFailure(writer("SELECT 1.5D AS id").option("url", jdbc)::save);
    showFailure(writer("SELECT 4 AS id").option("url", jdbc + "wrong")::save);
    showFailure(writer("SELECT 5 AS id").option("url", uri + "?%")::save);
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.listenerManager().unregister(plans);
    shown.add(new WriteOptions(Map.of("url", uri, "table", "t")).toString());

    assertThat(db.rows("TABLE t ORDER BY id")).containsExactly("1", "2", "3");
    assertThat(String.join("\n", shown)).contains("AppendData").doesNotContain(password);
    // The event log holds all that the UI shows.
    assertThat(filesWith(role)).anyMatch(file -> file.endsWith("spark.log") || isEventLog(file));
    assertThat(filesWith("AppendData")).anyMatch(PasswordTest::isEventLog);
    assertThat(filesWith(password)).isEmpty();
  }

  private void showFailure(Runnable write) {
    shown.add(Throwables.getStackTrace(catchThrowable(write::run)));
  }

  private static boolean isEventLog(Path file) {
    return file.startsWith(LocalCluster.HOME.resolve("events"));
  }

  private static List<Path> filesWith(String text) throws IOException {
    List<Path> found = new CopyOnWriteArrayList<>();
    try (Stream<Path> paths = Files.walk(LocalCluster.HOME)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        if (!file.toString().endsWith(".jar")
            && Files.readString(file, ISO_8859_1).contains(text)) {
          found.add(file);
        }
      }
    }
    return found;
  }
}
