package dev.sluice.spark;

import dev.sluice.options.OptionException;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/** The table as Spark's planner sees it: one that can be appended to or overwritten. */
final class SluiceTable implements SupportsWrite {
  private final WriteOptions options;
  private final StructType schema;

  SluiceTable(WriteOptions options, StructType schema) {
    this.options = options;
    this.schema = schema;
  }

  @Override
  public String name() {
    return options.tableName();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark derives columns() from it.
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_WRITE, TableCapability.TRUNCATE);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new PlannedWrite(options, info.schema(), false);
  }

  private record PlannedWrite(WriteOptions options, StructType schema, boolean overwrite)
      implements SupportsTruncate, Write {
    @Override
    public WriteBuilder truncate() {
      return new PlannedWrite(options, schema, true);
    }

    @Override
    public Write build() {
      return this;
    }

    @Override
    public BatchWrite toBatch() {
      try {
        return StagedWrite.checked(options, options.table(overwrite), schema);
      } catch (OptionException e) {
        throw OptionWording.reworded(e);
      }
    }

    @Override
    public String toString() {
      return options.toString();
    }
  }
}
