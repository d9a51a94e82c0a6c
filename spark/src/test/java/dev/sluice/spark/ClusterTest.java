package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.TestDatabase;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;

/** Gives each test the cluster and a database, and holds it to leaving no stage behind. */
abstract class ClusterTest {
  final SparkSession spark = LocalCluster.SPARK;
  final TestDatabase db = TestDatabase.create();

  /** An append to the table t. */
  DataFrameWriter<?> writer(Dataset<?> rows) {
    return rows.write()
        .format("sluice")
        .option("url", db.uri())
        .option("table", "t")
        .mode("append");
  }

  DataFrameWriter<?> writer(String query) {
    return writer(spark.sql(query));
  }

  @AfterEach
  void leavesNoStage() {
    try (db) {
      assertThat(db.rows("SELECT tablename FROM pg_tables WHERE tablename LIKE 'sluice%'"))
          .isEmpty();
    }
  }
}
