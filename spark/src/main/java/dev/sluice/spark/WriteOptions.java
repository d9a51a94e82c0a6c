package dev.sluice.spark;

import dev.sluice.Table;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.options.Mode;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.sql.DataSource;

/** The options of one write. They may hold a password. */
final class WriteOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  // Spark hides options named url and password in its plans, so no other may carry a secret.
  private static final List<String> NAMES =
      List.of("url", "table", "user", "password", "merge", "key", "maxDeletes", "maxConnections");
  private static final Map<String, Mode> MERGES =
      Map.of("upsert", Mode.UPSERT, "skip-existing", Mode.SKIP_EXISTING, "sync", Mode.SYNC);

  private final TreeMap<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final String url;
  private final String tableName;
  private final int maxConnections;

  WriteOptions(Map<String, String> given) {
    values.putAll(given);
    for (String name : values.keySet()) {
      require(
          NAMES.stream().anyMatch(name::equalsIgnoreCase),
          "Sluice has no option " + name + ". It takes " + String.join(", ", NAMES) + ".");
    }
    url = required("url");
    tableName = required("table");
    String cap = values.getOrDefault("maxConnections", "8");
    require(cap.matches("[1-9]\\d{0,3}"), "The option maxConnections must be from 1 to 9999.");
    maxConnections = Integer.parseInt(cap);
  }

  String tableName() {
    return tableName;
  }

  int maxConnections() {
    return maxConnections;
  }

  Table table(boolean overwrite) {
    Table table = withDeleteLimit(Table.named(tableName));
    String merge = values.get("merge");
    String key = values.get("key");
    if (merge == null) {
      require(key == null, "The option key needs the option merge.");
      return table.mode(overwrite ? Mode.REPLACE : Mode.APPEND);
    }
    require(!overwrite, "The option merge goes with mode(\"append\"), not with overwrite.");
    Mode mode = MERGES.get(merge);
    if (mode == null) {
      throw new IllegalArgumentException("The option merge must be upsert, skip-existing or sync.");
    }
    return key == null
        ? table.mode(mode)
        : table.mode(mode).key(key.strip().split("\\s*,\\s*", -1));
  }

  private Table withDeleteLimit(Table table) {
    String limit = values.get("maxDeletes");
    if (limit == null) {
      return table;
    }
    require(
        limit.matches("\\d{1,18}|\\d+(\\.\\d+)?%"),
        "The option maxDeletes must be a number of rows, or a percentage such as 80%.");
    return limit.endsWith("%")
        ? table.maxDeletesPercent(Double.parseDouble(limit.replace("%", "")))
        : table.maxDeletes(Long.parseLong(limit));
  }

  /** The options user and password fill in what the url leaves out, as the PG* variables do. */
  DataSource dataSource() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.compute("PGUSER", (name, old) -> values.getOrDefault("user", old));
    environment.compute("PGPASSWORD", (name, old) -> values.getOrDefault("password", old));
    return ConnectionSettings.resolve(url, environment).dataSource();
  }

  /** Appears in Spark's plans and logs. */
  @Override
  public String toString() {
    return "Sluice " + tableName;
  }

  private String required(String name) {
    String value = values.getOrDefault(name, "");
    require(!value.isBlank(), "The option " + name + " is required.");
    return value;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
