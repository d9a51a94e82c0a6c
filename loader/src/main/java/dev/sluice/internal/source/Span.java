package dev.sluice.internal.source;

import java.util.function.IntUnaryOperator;

/**
 * The part of an input that one batch covered, with what it takes to recognise and pass over it.
 *
 * @param rows its records that are not blank
 */
public record Span(int document, long offset, long length, long lines, long rows, long checksum) {

  public boolean isFollowedBy(Span next) {
    return next.document == document && next.offset == offset + length;
  }

  /** Returns the span of this one and the next together, given their checksum. */
  public Span followedBy(Span next, long joined) {
    return new Span(
        document, offset, length + next.length, lines + next.lines, rows + next.rows, joined);
  }

  /** Returns this span with its input at another index. */
  public Span movedBy(IntUnaryOperator place) {
    return new Span(place.applyAsInt(document), offset, length, lines, rows, checksum);
  }
}
