package dev.sluice.internal.plan;

import dev.sluice.internal.base.Message;
import dev.sluice.options.Method;
import dev.sluice.options.Wording;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt writes.
 *
 * @param limit why there is only one connection, or null
 * @param oneStatement whether the table must see all rows in one statement
 */
public record Plan(
    Facts facts,
    Distribution distribution,
    @Nullable Limit limit,
    Landing landing,
    Method method,
    Errors errors,
    boolean oneStatement,
    boolean usesLedger) {
  /** Which connection a row takes. */
  public enum Distribution {
    /** There is one, and batches go in input order. */
    IN_ORDER,
    /** Whichever is free. */
    ANY,
    /** The one that takes all rows with its key. */
    BY_KEY
  }

  /** Where the rows are sent. */
  public enum Landing {
    DIRECT,
    /** To a temporary table, which is then merged. */
    STAGED,
    /** To a new table that gets its name when it is complete. */
    HIDDEN
  }

  /** How a bad row is found. */
  public enum Errors {
    /** Its error ends the attempt, and another follows. */
    BY_RETRYING,
    /** Each batch gets its verdict before the next is sent. */
    IN_EACH_BATCH,
    /** Likewise, but only in the batches under suspicion, and nothing is committed. */
    IN_SUSPECT_BATCHES
  }

  /** A reason for one connection. */
  public enum Limit {
    TABLE_SET("the tables share one transaction"),
    DEFERRAL("indexes are built after the rows"),
    REPLACING("replacing is one transaction"),
    KEY_ORDER("rows are matched by key in input order"),
    BAD_ROWS("bad rows are judged in input order"),
    FAILED_IN_PARALLEL("the load failed on several"),
    STORED_ELSEWHERE("the rows are not stored in an ordinary table"),
    TRIGGERS("triggers see the rows in input order"),
    SELF_REFERENCE("the table refers to itself"),
    SERIAL_VALUES("serial values follow input order"),
    CALLERS_CONNECTION("it is the caller's"),
    AS_REHEARSED("as for the real table"),
    ONE_WORKER("one worker"),
    SMALL_INPUT("the input is small"),
    SQL_BEFORE(Message.of("--before shares the load's transaction")),
    READ_ONCE("the input cannot be read twice"),
    LOCK_TABLE("more would fill the server's lock table"),
    CREATED("the table is created or altered in the same transaction"),
    NO_JOINT_COMMIT("this role may not use the locks that commit several as one"),
    NOT_RESUMABLE(Message.of("without --load-id, a later run would not know this input")),
    LEDGER_PUBLISHED("a publication of all tables would pick up the ledger"),
    LEDGER_DENIED(
        "this role may not use or create the ledger, which several need: see \"sluice ledger --grant ROLE\""),
    UNTRACKABLE("the ledger cannot track this table");

    @SuppressWarnings("ImmutableEnumChecker") // Nothing changes a message.
    final Message words;

    Limit(CharSequence words) {
      this.words = Message.from(words);
    }
  }

  public int connections() {
    return distribution == Distribution.IN_ORDER ? 1 : facts.writers();
  }

  /** Counts the one that only draws ids too. */
  public int sessions() {
    return connections() + (limit == null && facts.has(Fact.DRAWS_IDS) ? 1 : 0);
  }

  /** Says whether the rows of several transactions are sent with the time of one. */
  public boolean sendsTransactionTime() {
    return distribution == Distribution.ANY && method == Method.COPY && !commitsEachBatch();
  }

  public boolean isStaged() {
    return landing == Landing.STAGED;
  }

  /** A glance has the plan of the real load, but makes and locks nothing for it. */
  public boolean sendsRows() {
    return !facts.has(Fact.GLANCE);
  }

  public boolean commitsEachBatch() {
    return facts.has(Fact.COMMITS_EACH_BATCH);
  }

  /**
   * Returns the plan and its reason in one line, given what is deferred and why COPY is refused.
   */
  public String describe(String deferred, @Nullable String whyNotCopy, Wording wording) {
    List<String> parts =
        new ArrayList<>(commitsEachBatch() ? List.of("commit each batch") : List.of());
    if (limit != null) {
      parts.add(
          "one connection ("
              + (limit == Limit.DEFERRAL ? deferred : limit.words.in(wording))
              + ")");
    } else {
      parts.add(connections() + " connections");
    }
    if (limit == null && !commitsEachBatch()) {
      parts.add(
          facts.has(Fact.HIDDEN)
              ? "into a new table that appears when complete"
              : "all committed as one");
    }
    if (facts.has(Fact.DRAWS_IDS)) {
      parts.add("ids drawn in input order");
    }
    if (isStaged()) {
      parts.add("staged and then merged");
    }
    if (facts.has(Fact.DEFERS) && limit != Limit.DEFERRAL) {
      parts.add(deferred);
    }
    if (method == Method.INSERT) {
      String why =
          facts.has(Fact.TRANSFORMS)
              ? Message.of("the server evaluates --where and --set").in(wording)
              : whyNotCopy;
      parts.add(facts.has(Fact.ASKS_FOR_INSERT) ? "by INSERT" : "by INSERT (" + why + ")");
    }
    return String.join(", ", parts);
  }
}
