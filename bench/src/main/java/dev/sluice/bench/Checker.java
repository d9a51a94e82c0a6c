package dev.sluice.bench;

import dev.sluice.bench.Contender.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Holds the contenders of one scenario to the right outcome, so that no wrong load is timed. */
final class Checker {
  private static final int FINISHED_WITH_REJECTS = 3;

  private record Stored(String contender, String fingerprint) {}

  private final Scenario scenario;
  private final Data data;
  private final Shell database;
  private final Map<Long, Stored> firstByRowCount = new HashMap<>();

  Checker(Scenario scenario, Data data, Shell database) {
    this.scenario = scenario;
    this.data = data;
    this.database = database;
  }

  /** The cheap checks, for every run: the exit status and Sluice's own account. */
  void checkExit(Contender contender, Shell.Exit exit) throws IOException {
    long bad = data.badRows(contender.input());
    if (exit.status() != (bad > 0 ? FINISHED_WITH_REJECTS : 0)) {
      throw exit.failure();
    }
    if (contender.kind() == Kind.SLUICE) {
      expect("read in the summary", data.rows(contender.input()), count(exit.out(), "read"));
      expect("rejected in the summary", bad, count(exit.out(), "rejected"));
    }
    if (bad > 0) {
      Path rejects = database.scratch().resolve(Contenders.REJECTS);
      try (Stream<String> lines = Files.lines(rejects)) {
        expect("in the reject file", bad, lines.skip(1).count());
      }
    }
  }

  /** Reads the whole table, and compares it with that of the first contender with as many rows. */
  void checkTable(Contender contender) throws IOException {
    if (contender.kind() == Kind.IDLE) {
      return;
    }
    Input input = contender.input();
    Input existing = scenario.existing();
    long old = existing == null ? 0 : (long) (data.rows(existing) * scenario.surviving());
    long rows = old + (long) ((data.rows(input) - data.badRows(input)) * scenario.kept());
    if (contender.kind() == Kind.LIMIT || contender.kind() == Kind.UNORDERED_PEER) {
      String count = database.sql("SELECT count(*) FROM " + input.table());
      expect("in the table", rows, Long.parseLong(count));
      return;
    }
    String fingerprint =
        database.sql(
            """
            SELECT count(*), sum(hashtextextended(whole_row::text, 0)),
              (SELECT md5(array_agg(atttypid ORDER BY attnum)::text) FROM pg_attribute
               WHERE attrelid = '%1$s'::regclass AND attnum > 0)
            FROM %1$s whole_row
            """
                .formatted(input.table()));
    expect("in the table", rows, Long.parseLong(fingerprint.split("\\|", 2)[0]));
    Stored first =
        firstByRowCount.computeIfAbsent(rows, count -> new Stored(contender.name(), fingerprint));
    if (!first.fingerprint().equals(fingerprint)) {
      throw new BenchException(
          "its rows or column types differ from those of " + first.contender());
    }
  }

  private static long count(String summary, String key) throws IOException {
    try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), summary)) {
      json.nextToken();
      while (json.nextToken() == JsonToken.PROPERTY_NAME) {
        json.nextToken();
        if (key.equals(json.currentName())) {
          return json.getLongValue();
        }
        json.skipChildren();
      }
    }
    throw new BenchException("the summary has no \"" + key + "\"");
  }

  private static void expect(String where, long expected, long actual) {
    if (actual != expected) {
      throw new BenchException("%,d rows %s, not %,d".formatted(actual, where, expected));
    }
  }
}
