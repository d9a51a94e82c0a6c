package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;

/** inet and cidr, with every part of the address written, or left out by "::". */
final class InetEncoder extends Encoder {
  private static final long SLASHES = Swar.repeat('/');
  private static final int FAMILY_4 = 2;
  private static final int FAMILY_6 = 3;
  private static final int GROUPS = 8;

  private final boolean network;
  private final int[] groups = new int[GROUPS];

  InetEncoder(boolean network) {
    this.network = network;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    int end = Swar.find(bytes, from, to, SLASHES);
    long address4 = version4(bytes, from, end);
    int width = address4 >= 0 ? 32 : 128;
    int bits = end == to ? width : decimal(bytes, end + 1, to);
    if (bits < 0 || bits > width) {
      return false;
    }
    out.putInt(4 + width / Byte.SIZE);
    out.putInt(
        (address4 >= 0 ? FAMILY_4 : FAMILY_6) << 24
            | bits << 16
            | (network ? 1 : 0) << 8
            | width / Byte.SIZE);
    if (address4 >= 0) {
      out.putInt((int) address4);
    } else if (!putVersion6(bytes, from, end, out)) {
      return false;
    }
    return !network || endsInZeros(out, width - bits);
  }

  private static boolean endsInZeros(Bytes out, int bits) {
    for (int left = bits, at = out.size() - 1; left > 0; left -= Byte.SIZE, at--) {
      if (Integer.numberOfTrailingZeros(out.array()[at]) < Math.min(left, Byte.SIZE)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the address, or -1. */
  private static long version4(byte[] bytes, int from, int to) {
    long address = 0;
    int at = from;
    for (int left = 3; left >= 0; left--) {
      int end = Swar.skipDigits(bytes, at, to);
      int octet = decimal(bytes, at, end);
      if ((octet & ~0xFF) != 0 || (left == 0 ? end != to : end == to || bytes[end] != '.')) {
        return -1;
      }
      address = address << Byte.SIZE | octet;
      at = end + 1;
    }
    return address;
  }

  /** Returns the value of one to three digits with no leading zero, or -1. */
  private static int decimal(byte[] bytes, int from, int to) {
    int length = to - from;
    return length < 1 || length > 3 || (bytes[from] == '0' && length > 1)
        ? -1
        : (int) Digits.ofWord(Swar.word(bytes, from), length);
  }

  private boolean putVersion6(byte[] bytes, int from, int to, Bytes out) {
    int gap = to - from >= 2 && bytes[from] == ':' && bytes[from + 1] == ':' ? 0 : -1;
    int count = 0;
    for (int at = gap == 0 ? from + 2 : from; at < to; ) {
      int start = at;
      int group = 0;
      for (; at < to && at - start < 4 && Digits.hex(bytes[at]) >= 0; at++) {
        group = group << 4 | Digits.hex(bytes[at]);
      }
      if (at == start || count == GROUPS) {
        return false;
      } else if (at < to && bytes[at] == '.') {
        long tail = version4(bytes, start, to);
        if (tail < 0 || count > GROUPS - 2) {
          return false;
        }
        groups[count++] = (int) (tail >>> Short.SIZE);
        group = (int) tail;
        at = to;
      } else if (at < to && (bytes[at++] != ':' || at == to)) {
        return false;
      }
      groups[count++] = group;
      if (at < to && bytes[at] == ':' && gap < 0) {
        gap = count;
        at++;
      }
    }
    int omitted = GROUPS - count;
    for (int index = 0; index < GROUPS; index++) {
      out.putShort(
          gap < 0 || index < gap
              ? groups[index]
              : index < gap + omitted ? 0 : groups[index - omitted]);
    }
    return (gap >= 0) == (omitted > 0);
  }
}
