package dev.sluice;

import static java.util.stream.Collectors.joining;

import dev.sluice.Scenario.Item;
import dev.sluice.SchemaTrait.Reference;
import dev.sluice.options.Mode;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;

/** Does a scenario's load with COPY or INSERT ... ON CONFLICT, in the caller's transaction. */
record PlainStatement(Connection connection, Scenario scenario) {
  /** Returns the records that the server refuses one by one, in input order. Changes nothing. */
  List<Item> refused(List<Item> items) throws SQLException, IOException {
    execute("SAVEPOINT sifting");
    empty();
    List<Item> refused = new ArrayList<>(items);
    boolean refersAhead = scenario.schema().reference() == Reference.ITSELF;
    for (int before = -1; before != refused.size() && (refersAhead || before < 0); ) {
      before = refused.size();
      for (Item item : List.copyOf(refused)) {
        if (accepts(() -> write(List.of(item)))) {
          refused.remove(item);
        }
      }
    }
    execute("ROLLBACK TO sifting");
    return refused;
  }

  /** Loads the records, or changes nothing and returns false. */
  boolean load(List<Item> items) throws SQLException, IOException {
    return accepts(() -> {
      empty();
      // One ON CONFLICT cannot touch a row twice, and the last record repeats a key.
      boolean repeats = scenario.mode().usesKey() && items.stream().anyMatch(Item::isRepeat);
      int first = items.size() - (repeats ? 1 : 0);
      write(items.subList(0, first));
      write(items.subList(first, items.size()));
    });
  }

  private interface Work {
    void run() throws SQLException, IOException;
  }

  private boolean accepts(Work work) throws SQLException, IOException {
    execute("SAVEPOINT attempt");
    try {
      work.run();
      execute("SET CONSTRAINTS ALL IMMEDIATE; RELEASE attempt");
      return true;
    } catch (SQLException refused) {
      execute("ROLLBACK TO attempt; RELEASE attempt");
      return false;
    }
  }

  private void empty() throws SQLException {
    if (scenario.mode() == Mode.REPLACE) {
      execute("DELETE FROM {t}");
    }
  }

  private void write(List<Item> items) throws SQLException, IOException {
    String target = "({id}, {ref}, {val}, {note})";
    if (items.isEmpty()) {
      return;
    } else if (scenario.mode().usesKey() || scenario.schema().access().hasPolicy()) {
      String values = items.stream().map(Item::sql).collect(joining(", "));
      execute("INSERT INTO {t} AS present " + target + " VALUES " + values + onConflict());
      return;
    }
    connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyIn(
            scenario.schema().named("COPY {t} " + target + " FROM STDIN (FORMAT csv)"),
            new StringReader(items.stream().map(item -> item.csv() + "\n").collect(joining())));
  }

  private String onConflict() {
    if (scenario.mode() == Mode.SKIP_EXISTING) {
      return " ON CONFLICT ({id}) DO NOTHING";
    }
    // The notes differ wherever the other columns do.
    return scenario.mode() != Mode.UPSERT
        ? ""
        : """
         ON CONFLICT ({id}) DO UPDATE
        SET {ref} = excluded.{ref}, {val} = excluded.{val}, {note} = excluded.{note}
        WHERE present.{note} <> excluded.{note}
        """;
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(scenario.schema().named(sql));
    }
  }
}
