package dev.sluice.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.io.File;
import java.nio.file.Path;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Ids that pass through, but for one that goes wrong on its executor. */
final class TaskFaults {
  private TaskFaults() {}

  static org.apache.spark.sql.Column failingAlways(long at) {
    return ids(id -> id == at ? fail() : id);
  }

  static org.apache.spark.sql.Column failingOnce(long at, Path marker) {
    File once = marker.toFile();
    return ids(id -> id == at && once.createNewFile() ? fail() : id);
  }

  /** Ends the executor as kill -9 would: with no hook run and no connection closed in order. */
  static org.apache.spark.sql.Column dyingOnce(long at, Path marker) {
    File once = marker.toFile();
    return ids(id -> {
      if (id == at && once.createNewFile()) {
        Runtime.getRuntime().halt(137);
      }
      return id;
    });
  }

  private static long fail() {
    throw new IllegalStateException("planned failure");
  }

  private static org.apache.spark.sql.Column ids(UDF1<Long, Long> function) {
    return udf(function, DataTypes.LongType).apply(col("id")).as("id");
  }
}
