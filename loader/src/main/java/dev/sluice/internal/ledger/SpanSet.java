package dev.sluice.internal.ledger;

import dev.sluice.internal.source.Span;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/**
 * Spans of input, with neighbours joined so that they take the same room however many there are.
 */
public final class SpanSet {
  private final BinaryOperator<Span> join;
  private final NavigableSet<Span> spans =
      new TreeSet<>(Comparator.comparingInt(Span::document).thenComparingLong(Span::offset));

  public SpanSet(BinaryOperator<Span> join) {
    this.join = join;
  }

  public synchronized void add(Span span) {
    Span before = spans.lower(span);
    Span after = spans.higher(span);
    Span whole = span;
    if (before != null && before.isFollowedBy(span) && spans.remove(before)) {
      whole = join.apply(before, whole);
    }
    if (after != null && span.isFollowedBy(after) && spans.remove(after)) {
      whole = join.apply(whole, after);
    }
    spans.add(whole);
  }

  public synchronized int size() {
    return spans.size();
  }

  public synchronized List<Span> toList() {
    return List.copyOf(spans);
  }

  /** Returns the spans in order, and forgets them. */
  public synchronized List<Span> drain() {
    List<Span> all = toList();
    spans.clear();
    return all;
  }
}
