package dev.sluice.internal.write;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.db.Builtins;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.UncheckedValue;
import dev.sluice.internal.mapping.SentField;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Asks the server about many doubtful values at once, and remembers its verdicts on short ones,
 * since a file tends to repeat its "n/a". It writes nothing, so it costs no subtransaction.
 */
public final class ValuePrecheck {
  private static final int SOFT_ERRORS_SINCE = 16;
  private static final int MOST_REMEMBERED = 4096;
  private static final int LONGEST_REMEMBERED = 64;
  private static final Verdict GOOD = new Verdict("", "");
  private static final String SOFT =
      """
      SELECT n, sql_error_code, message, hint
      FROM pg_catalog.unnest(?::pg_catalog.text[]) WITH ORDINALITY AS v (value, n),
        pg_catalog.pg_input_error_info(value, ?)
      WHERE message IS NOT NULL
      """;
  private static final String TRAPPING =
      """
      DECLARE candidate pg_catalog.text; hint pg_catalog.text; n int := 0; verdicts pg_catalog.text[] := '{}';
      BEGIN
        FOREACH candidate IN ARRAY pg_catalog.current_setting('sluice.screen')::pg_catalog.text[] LOOP
          n := n {+} 1;
          BEGIN
            DECLARE typed %s := candidate; BEGIN END;
          EXCEPTION WHEN OTHERS OR assert_failure THEN
            IF SQLSTATE {~} %s IS FALSE THEN RAISE; END IF;
            GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
            verdicts := pg_catalog.array_append(verdicts, ARRAY[n::pg_catalog.text, SQLSTATE, SQLERRM, hint]::pg_catalog.text);
          END;
        END LOOP;
        PERFORM pg_catalog.set_config('sluice.screen', verdicts::pg_catalog.text, true);
      END
      """;
  private static final String TRAPPED =
      """
      SELECT v[1]::int, v[2], v[3], v[4]
      FROM pg_catalog.unnest(pg_catalog.current_setting('sluice.screen')::pg_catalog.text[]) AS one,
        CAST(one AS pg_catalog.text[]) AS v
      """;

  /** Lends a session that has no statement open. */
  public interface Lender {
    void lend(Consumer<Session> use);
  }

  private record Verdict(String state, String message) {}

  private record Question(String type, String value) {}

  private final Map<Question, Verdict> remembered = new ConcurrentHashMap<>();

  /**
   * Returns the first fault of each record. A value that cannot be judged passes, for COPY to
   * judge.
   */
  public Map<Integer, RecordError> judge(List<UncheckedValue> doubts, Lender lender) {
    Map<Question, Verdict> verdicts = new HashMap<>();
    Map<String, Set<String>> open = new LinkedHashMap<>();
    for (UncheckedValue doubt : doubts) {
      Question question = questionOf(doubt);
      Verdict known = remembered.get(question);
      if (known != null) {
        verdicts.put(question, known);
      } else {
        open.computeIfAbsent(question.type(), type -> new LinkedHashSet<>()).add(question.value());
      }
    }
    if (!open.isEmpty()) {
      lender.lend(session ->
          open.forEach((type, values) -> ask(session, type, List.copyOf(values), verdicts)));
    }
    Map<Integer, RecordError> faults = new HashMap<>();
    for (UncheckedValue doubt : doubts) {
      Verdict verdict = verdicts.getOrDefault(questionOf(doubt), GOOD);
      if (!verdict.equals(GOOD)) {
        faults.computeIfAbsent(
            doubt.record(),
            record -> ServerErrors.ofValue(doubt, verdict.state(), verdict.message()));
      }
    }
    return faults;
  }

  private static Question questionOf(UncheckedValue doubt) {
    SentField slot = doubt.slot();
    return new Question(
        slot.column() == null ? slot.cast() : slot.type().names().declared(), doubt.sent());
  }

  private void ask(
      Session session, String type, List<String> values, Map<Question, Verdict> verdicts) {
    Map<Integer, Verdict> bad = new HashMap<>();

    // An extension's type may still raise its errors the hard way.
    boolean answered =
        (session.majorVersion() >= SOFT_ERRORS_SINCE
                && session.attempt(
                        DbError::isSurvivable, () -> askSoftly(session, type, values, bad))
                    == null)
            || session.attempt(
                    DbError::isSurvivable, () -> askByTrapping(session, type, values, bad))
                == null;
    for (int index = 0; answered && index < values.size(); index++) {
      var question = new Question(type, values.get(index));
      Verdict verdict = bad.getOrDefault(index + 1, GOOD);
      verdicts.put(question, verdict);
      if (remembered.size() < MOST_REMEMBERED && question.value().length() <= LONGEST_REMEMBERED) {
        remembered.put(question, verdict);
      }
    }
  }

  private static void askSoftly(
      Session session, String type, List<String> values, Map<Integer, Verdict> bad) {
    session.prepared(SOFT, List.of(values.toArray(String[]::new), type), row -> collect(row, bad));
  }

  private static void askByTrapping(
      Session session, String type, List<String> values, Map<Integer, Verdict> bad) {
    session.prepared(
        "SELECT pg_catalog.set_config('sluice.screen', ?::pg_catalog.text[]::pg_catalog.text, true) IS NULL",
        List.<Object>of((Object) values.toArray(String[]::new)),
        row -> true);
    String block = Builtins.sql(TRAPPING, type, Sql.literal(DbError.ROW_STATES));
    session.query("DO " + Sql.literal(block) + "; " + TRAPPED, row -> collect(row, bad));
  }

  private static boolean collect(ResultSet row, Map<Integer, Verdict> bad) throws SQLException {
    String message =
        Words.sentence(row.getString(3)) + " " + requireNonNullElse(row.getString(4), "");
    return bad.put(row.getInt(1), new Verdict(row.getString(2), message.strip())) == null;
  }
}
