package dev.sluice.spark;

import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** What Spark finds for {@code df.write().format("sluice")}. */
public final class SluiceProvider implements TableProvider, DataSourceRegister {
  @Override
  public String shortName() {
    return "sluice";
  }

  /** Spark then hands over the DataFrame's own schema, and casts nothing to fit the table. */
  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    throw new UnsupportedOperationException("Sluice only writes. Read with format(\"jdbc\").");
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new SluiceTable(new WriteOptions(options), schema);
  }
}
