package dev.sluice.spark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/**
 * The tests' Spark: two executor processes of two cores each, on loopback. They know Sluice only
 * from the shaded jar, as after {@code spark-submit --jars}.
 */
final class LocalCluster {
  static final int CORES = 4;
  static final Path HOME = Path.of(System.getenv("SPARK_HOME"));
  static final Path JAR = Path.of(System.getProperty("shaded.jar"));
  static final SparkSession SPARK = start();

  private LocalCluster() {}

  private static SparkSession start() {
    try {
      // Spark's launcher insists on this folder, but takes the class path from the setting.
      Files.createDirectories(HOME.resolve("jars"));
      String classPath =
          Files.readString(Path.of(System.getProperty("classpath.file")))
              + File.pathSeparator
              + System.getProperty("test.classes");
      return SparkSession.builder()
          .master("local-cluster[2,2,1024]")
          .config("spark.jars", JAR.toString())
          .config("spark.executor.extraClassPath", classPath)
          .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
          .config("spark.ui.enabled", false)
          .config("spark.eventLog.enabled", true)
          .config("spark.eventLog.compress", false)
          .config("spark.eventLog.dir", Files.createDirectories(HOME.resolve("events")).toString())
          .config("spark.sql.warehouse.dir", HOME.resolve("warehouse").toString())
          .config("spark.sql.session.timeZone", "America/New_York")
          .config("spark.sql.shuffle.partitions", CORES)
          .getOrCreate();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
