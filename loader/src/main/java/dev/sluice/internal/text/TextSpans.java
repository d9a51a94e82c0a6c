package dev.sluice.internal.text;

import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Dialect;
import dev.sluice.internal.source.Span;
import java.util.zip.CRC32C;

/** The checkpoints of text: offsets in its bytes, and their CRC-32C. */
final class TextSpans {
  /** CRC-32C's polynomial, with the constant term as the top bit. */
  private static final int POLYNOMIAL = 0x82F63B78;

  private static final int ONE = 1 << 31;

  private TextSpans() {}

  static Span of(Block block, Layout layout, long rows) {
    CRC32C checksum = layout.document().dialect().newChecksum();
    checksum.update(block.bytes(), 0, block.length());
    Block.Origin origin = block.origin();
    return new Span(
        origin.document(),
        origin.offset(),
        block.length(),
        block.lines(),
        rows,
        CommittedText.markOf(layout.folders()) | checksum.getValue());
  }

  /** Returns the checksum of two spans together without their bytes, as CRCs allow. */
  static long join(Dialect dialect, Span first, Span second) {
    // Each checksum begins with the header, which the whole has only once.
    int carried = (int) (first.checksum() ^ dialect.newChecksum().getValue());
    int power = ONE >>> Byte.SIZE;
    for (long bytes = second.length(); bytes != 0; bytes >>>= 1) {
      carried = (bytes & 1) == 0 ? carried : times(carried, power);
      power = times(power, power);
    }
    return Integer.toUnsignedLong(carried) ^ second.checksum();
  }

  private static int times(int a, int b) {
    int product = 0;
    for (int rest = a, shifted = b; rest != 0; rest <<= 1) {
      product ^= rest < 0 ? shifted : 0;
      shifted = (shifted >>> 1) ^ ((shifted & 1) == 0 ? 0 : POLYNOMIAL);
    }
    return product;
  }
}
