package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32C;

/**
 * The part of an input that one block covered, with what it takes to recognise and pass over it.
 *
 * @param rows its records that are not blank
 */
public record Span(int document, long offset, long length, long lines, long rows, long checksum) {
  public static Span of(Block block, Dialect dialect, long rows) {
    CRC32C checksum = checksum(dialect);
    checksum.update(block.bytes(), 0, block.length());
    Block.Origin origin = block.origin();
    return new Span(
        origin.document(),
        origin.offset(),
        block.length(),
        block.lines(),
        rows,
        checksum.getValue());
  }

  public boolean isFollowedBy(Span next) {
    return next.document == document && next.offset == offset + length;
  }

  /** Returns the span of this one and the next together, given their checksum. */
  public Span followedBy(Span next, long joined) {
    return new Span(
        document, offset, length + next.length, lines + next.lines, rows + next.rows, joined);
  }

  /** The header gives the records their meaning, so each checksum starts with it. */
  public static CRC32C checksum(Dialect dialect) {
    var checksum = new CRC32C();
    checksum.update(dialect.preamble().headerText().getBytes(UTF_8));
    return checksum;
  }
}
