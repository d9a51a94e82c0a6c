package dev.sluice.internal.reject;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.report.Reports;
import dev.sluice.report.Reject;
import dev.sluice.report.Rejects;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Counts the records set aside, and stops the load at one too many. */
public final class RejectTally {
  private static final int EXAMPLES = 3;
  private static final int MOST_CAUSES = 100;

  private final long limit;
  private final long earlier;
  private final UnaryOperator<Reject> complete;
  private final Map<Cause, Long> causes = new LinkedHashMap<>();
  private final List<Reject> examples = new ArrayList<>();
  private volatile long count;
  private volatile Advisor advisor =
      record -> new Remedy(Message.of(""), Message.from(record.wayOut()), true);

  /** Says what to do about the record that stops a load. */
  public interface Advisor {
    Remedy remedyFor(BadRecord record);
  }

  /**
   * Either text may be empty.
   *
   * @param finding a sentence on the other rows
   * @param wayOut the start of a sentence
   * @param maySetAside whether setting such rows aside is likely to leave any
   */
  public record Remedy(Message finding, Message wayOut, boolean maySetAside) {}

  private record Cause(String column, String state) {
    @Override
    public String toString() {
      String kind =
          switch (state) {
            case RecordError.MALFORMED -> "malformed record";
            case RecordError.BAD_BYTES -> "not valid text";
            case "23502" -> "missing value";
            case "23503" -> "foreign key violation";
            case "23505" -> "duplicate key";
            case "23514" -> "check violation";
            case "42703" -> "unknown key";
            case "P0001" -> "refused by a trigger";
            default -> state.startsWith("22") ? "invalid value" : "refused by the server";
          };
      return kind + (column.isEmpty() ? "" : " in " + column) + " (" + state + ")";
    }
  }

  /** {@code earlier} were set aside by runs of this load that are already committed. */
  public RejectTally(long limit, long earlier, UnaryOperator<Reject> complete) {
    this.complete = complete;
    this.limit = limit;
    this.earlier = earlier;
  }

  public void takeAdviceFrom(Advisor better) {
    advisor = better;
  }

  public long count() {
    return count;
  }

  /** Returns how many more may be set aside. */
  public long room() {
    return Math.max(limit - earlier - count, 0);
  }

  /** Throws if there is no room for all of these. */
  public void requireRoom(List<BadRecord> records) {
    if (records.size() > room()) {
      throw tooMany(records.get((int) room()));
    }
  }

  public synchronized void add(BadRecord record) {
    if (room() == 0) {
      throw tooMany(record);
    }
    count++;
    Reject reject = record.reject();
    causes.merge(
        new Cause(causes.size() < MOST_CAUSES ? reject.column() : "", reject.sqlState()),
        1L,
        Long::sum);
    if (examples.size() < EXAMPLES) {
      examples.add(reject);
    }
  }

  synchronized void clear() {
    count = 0;
    causes.clear();
    examples.clear();
  }

  private Failure tooMany(BadRecord record) {
    Remedy remedy = advisor.remedyFor(record);
    Message own = remedy.wayOut();
    Message aside = Message.of("--max-errors N to set such rows aside.");
    Message first = remedy.finding();
    if (limit > 0) {
      first = Message.of("That is one bad row more than {--max-errors %s} allows.", limit);
    } else if (remedy.maySetAside()) {
      own =
          own.isEmpty()
              ? Message.of("Use %s", aside)
              : Message.join(
                  own.template().startsWith("Use") ? ", or " : ", or use ", List.of(own, aside));
    }
    return new Failure(complete.apply(record.reject()), Message.join(" ", List.of(first, own)));
  }

  public synchronized Rejects summary(List<Path> files, UnaryOperator<Reject> locate) {
    Map<String, Long> named = new LinkedHashMap<>();
    causes.entrySet().stream()
        .sorted(Map.Entry.<Cause, Long>comparingByValue().reversed())
        .forEach(cause -> named.put(cause.getKey().toString(), cause.getValue()));
    return new Reports.Rejects(
        List.copyOf(files),
        Collections.unmodifiableMap(named),
        examples.stream().map(locate).toList());
  }
}
