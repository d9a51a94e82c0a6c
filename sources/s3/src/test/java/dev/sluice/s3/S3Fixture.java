package dev.sluice.s3;

import static java.util.stream.Collectors.joining;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A table "t", and every setting of the SDK pointed at the test's own server. Properties win over
 * the environment, so nothing of the developer's account is used, and no metadata service is asked.
 */
abstract class S3Fixture {
  static final String USER = "tester";
  static final String SECRET = "tester-secret";

  @TempDir Path folder;
  TestDatabase db;
  private Map<String, String> settings = Map.of();

  /** Returns the address of the test's server, on loopback. */
  abstract String endpoint() throws Exception;

  @BeforeEach
  final void pointAtTheServer() throws Exception {
    settings =
        Map.of(
            "aws.endpointUrlS3",
            endpoint(),
            "aws.region",
            "us-east-1",
            "aws.accessKeyId",
            USER,
            "aws.secretAccessKey",
            SECRET,
            "aws.disableEc2Metadata",
            "true",
            "aws.defaultsMode",
            "standard",
            "aws.configFile",
            folder.resolve("no-config").toString(),
            "aws.sharedCredentialsFile",
            folder.resolve("no-credentials").toString(),
            "sluice.transfer.tries",
            "3",
            "sluice.transfer.pause",
            "5");
    settings.forEach(System::setProperty);
    db = TestDatabase.create();
    db.execute("CREATE TABLE t (id int, note text)");
  }

  @AfterEach
  final void forgetTheServer() {
    settings.keySet().forEach(System::clearProperty);
    db.close();
  }

  /** Returns rows of about 200 bytes, each with this letter. */
  static String csv(int first, int rows, String letter) {
    return IntStream.range(first, first + rows)
        .mapToObj(id -> id + "," + letter.repeat(200) + "\n")
        .collect(joining("", "id,note\n", ""));
  }

  Loader loader(String address) {
    return Loader.using(db.dataSource()).from(Source.address(address)).into(Table.named("t"));
  }

  /** Loads into an emptied table, and returns the ids in the order of their rows. */
  String idsAt(String address) {
    db.execute("TRUNCATE t");
    loader(address).workers(1).run();
    return String.join(",", db.rows("SELECT id FROM t ORDER BY ctid"));
  }
}
