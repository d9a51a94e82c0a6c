package dev.sluice.spark;

import dev.sluice.StagedLoad;
import dev.sluice.report.ColumnType;
import dev.sluice.sink.SluiceException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** A table's column, and the type of the DataFrame's field that goes into it. */
record Column(String name, boolean isJson, DataType sparkType) implements Serializable {
  /** Pairs each field with its column's name and type, and refuses all that do not fit at once. */
  static List<Column> pair(StructType schema, StagedLoad load) {
    List<Column> columns = new ArrayList<>();
    List<ColumnType> types = load.types();
    List<String> misfits = new ArrayList<>();
    for (Map.Entry<String, String> target : load.columns()) {
      ColumnType type = types.get(columns.size());
      DataType given = schema.fields()[columns.size()].dataType();
      var column = new Column(target.getKey(), type.isJson(), given);
      columns.add(column);
      if (!TypeMatch.takes(type, given)) {
        misfits.add(
            "The column %s is %s, which would not keep Spark's %s unchanged."
                .formatted(column.name(), type.sql(), given.simpleString()));
      }
    }
    if (!misfits.isEmpty()) {
      throw new SluiceException(
          String.join(" ", misfits) + " Cast in the DataFrame, or change the table.", null);
    }
    return List.copyOf(columns);
  }
}
