package dev.sluice.s3;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Loader;
import dev.sluice.Table;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;

/**
 * Against a real S3 server, which it starts on loopback from the program that the variable names.
 */
@EnabledIfEnvironmentVariable(
    named = "SLUICE_TEST_MINIO",
    matches = ".+",
    disabledReason = "SLUICE_TEST_MINIO names no MinIO program")
final class MinioTest extends S3Fixture {
  private static Process minio;
  private static int port;

  private final String bucket = "b" + UUID.randomUUID();
  private final String root = "s3://" + bucket + "/";
  private S3Client s3;

  @BeforeAll
  static void startServer(@TempDir Path home) throws Exception {
    try (var free = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      port = free.getLocalPort();
    }
    var builder =
        new ProcessBuilder(
                System.getenv("SLUICE_TEST_MINIO"),
                "server",
                "--address",
                "127.0.0.1:" + port,
                "data")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME",
                home.toString(),
                "MINIO_ROOT_USER",
                USER,
                "MINIO_ROOT_PASSWORD",
                SECRET,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off"));
    minio = builder.start();
    while (!isReady()) {
      assertThat(minio.isAlive()).as("MinIO runs").isTrue();
      Thread.sleep(50);
    }
  }

  private static boolean isReady() {
    try {
      URI.create("http://127.0.0.1:" + port + "/minio/health/cluster").toURL().openStream().close();
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  @AfterAll
  static void stopServer() throws InterruptedException {
    minio.destroyForcibly().waitFor();
  }

  /** By name, since the SDK puts a bucket before a host's name unless it is told not to. */
  @Override
  String endpoint() {
    return "http://localhost:" + port;
  }

  @BeforeEach
  void createBucket() {
    s3 =
        S3Client.builder()
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .build();
    s3.createBucket(request -> request.bucket(bucket));
  }

  @AfterEach
  void closeClient() {
    s3.close();
  }

  private void put(String key, String text) {
    s3.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromString(text));
  }

  @Test
  void takesKeysPrefixesAndGlobs() {
    List<String> keys =
        List.of(
            "d/a.csv",
            "d/b.tsv",
            "d/e/c.csv",
            "d2/a.csv",
            "odd [1]/a+b %20&é?.csv",
            "x[1].csv",
            "x1.csv");
    keys.forEach(key -> put(key, csv(keys.indexOf(key), 1, "a")));
    List.of("d/_SUCCESS", "d/empty.csv", "d/marker/").forEach(key -> put(key, ""));
    put("d/.hidden.csv", "no rows of this table");

    assertThat(idsAt(root + "d/a.csv")).isEqualTo("0");
    assertThat(idsAt(root + "d/empty.csv")).isEmpty();
    assertThat(idsAt(root + "d/")).isEqualTo("0,1,2");
    assertThat(idsAt(root + "d")).isEqualTo("0,1,2");
    assertThat(idsAt(root + "d*/*.csv")).isEqualTo("0,3");
    assertThat(idsAt(root + "d/**/*.csv")).isEqualTo("0,2");
    assertThat(idsAt(root + "odd [1]")).isEqualTo("4");
    assertThat(idsAt(root + "x[1].csv")).isEqualTo("5");
    assertThat(idsAt("s3://" + bucket)).isEqualTo("0,1,2,3,4,6,5");
  }

  @Test
  void listsOverAThousandKeys() {
    IntStream.range(0, 1100)
        .parallel()
        .forEach(id -> put("%04d.csv".formatted(id), csv(id, 1, "a")));
    assertThat(idsAt(root))
        .isEqualTo(IntStream.range(0, 1100).mapToObj(Integer::toString).collect(joining(",")));
  }

  @Test
  void foldersGiveFields() {
    put("out/day=2024-01-02/part-0.csv", csv(1, 1, "a"));
    db.execute("ALTER TABLE t ADD day date");
    loader(root + "out").run();
    assertThat(db.value("SELECT day FROM t")).isEqualTo("2024-01-02");
  }

  @Test
  void namesWhatIsMissingOrRefused() {
    assertThatThrownBy(loader(root + "gone.csv")::run).hasMessageContaining("404 NoSuchKey");
    assertThatThrownBy(loader(root + "*.csv")::run).hasMessageContaining("No files found");
    assertThatThrownBy(loader("s3://no-such-bucket/a")::run).hasMessageContaining("NoSuchBucket");
    System.setProperty("aws.secretAccessKey", "wrong");
    assertThatThrownBy(loader(root + "a")::run).hasMessageContaining("403 SignatureDoesNotMatch");
  }

  @Test
  void anOverwrittenObjectStopsTheLoad() {
    assertThatThrownBy(overwritingMidway()::run).hasMessageContaining("2.csv changed");
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("0");
  }

  @Test
  void withVersionsTheOldObjectIsReadOn() {
    s3.putBucketVersioning(request ->
        request
            .bucket(bucket)
            .versioningConfiguration(it -> it.status(BucketVersioningStatus.ENABLED)));
    overwritingMidway().run();
    assertThat(db.value("SELECT count(*), min(left(note, 1)), max(left(note, 1)) FROM t"))
        .isEqualTo("10000|a|a");
  }

  /** The notice that the table exists comes after the heads are read, and before the rest is. */
  private Loader overwritingMidway() {
    put("1.csv", csv(1, 5000, "a"));
    put("2.csv", csv(5001, 5000, "a"));
    var done = new AtomicBoolean();
    return loader(root)
        .into(Table.named("t").create())
        .onNotice(notice -> {
          if (notice.contains("already exists") && !done.getAndSet(true)) {
            put("2.csv", csv(5001, 5000, "b"));
          }
        });
  }
}
