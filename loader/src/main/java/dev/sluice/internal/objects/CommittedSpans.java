package dev.sluice.internal.objects;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.source.Span;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** The committed records of one input, which a pass checks as it goes past them. */
public final class CommittedSpans {
  private final String name;
  private final Deque<Span> spans;
  private long checksum;

  public CommittedSpans(String name, List<Span> committed) {
    this.name = name;
    spans =
        new ArrayDeque<>(
            committed.stream().sorted(Comparator.comparingLong(Span::offset)).toList());
  }

  /** Says whether the next record, which has this index, is committed. */
  public boolean covers(long position) {
    return !spans.isEmpty() && spans.getFirst().offset() <= position;
  }

  /** Returns how many records from this one on are all committed, or all not. */
  public long runFrom(long position) {
    Span next = spans.peek();
    return next == null
        ? Long.MAX_VALUE
        : next.offset() + (covers(position) ? next.length() : 0) - position;
  }

  /** Passes over committed records, which end before {@code end}. Their checksums add up. */
  public void passOver(long end, long theirChecksum) {
    checksum += theirChecksum;
    if (end == spans.getFirst().offset() + spans.getFirst().length()) {
      if (checksum != spans.remove().checksum()) {
        throw changed();
      }
      checksum = 0;
    }
  }

  /** Throws if the input has ended too early. */
  public void requireAllPassed() {
    if (!spans.isEmpty()) {
      throw changed();
    }
  }

  private Failure changed() {
    return Failure.ofInput(
        name + " has changed since part of it was committed.",
        Message.of(
            "Give the same records in the same order. Or delete the rows that it loaded, and use --restart."));
  }
}
