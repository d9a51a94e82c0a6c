package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import java.util.Arrays;

/**
 * PostGIS's geometry and geography, given as WKB or EWKB. Their binary input refuses short lines
 * and open rings, which their text input takes, so the shapes are looked over here.
 */
final class WkbEncoder extends Encoder {
  private static final int POINT = 1;
  private static final int LINE = 2;
  private static final int POLYGON = 3;
  private static final int COLLECTION = 7;
  private static final int HAS_Z = 1 << 31;
  private static final int HAS_M = 1 << 30;
  private static final int HAS_SRID = 1 << 29;

  /** ISO adds this to a type once for Z, twice for M, and three times for both. */
  private static final int ISO_STEP = 1000;

  private static final int MOST_DEPTH = 16;
  private static final int HEADER = 1 + Integer.BYTES;
  private static final int XY = 2 * Double.BYTES;

  private int at;

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    if (from == to || bytes[from] != '0') {
      return false;
    }
    out.putInt((to - from) / 2);
    at = out.size();
    return Digits.putHex(bytes, from, to, out) && skipShape(out, 0) && at == out.size();
  }

  @Override
  public boolean encodeBinary(byte[] value, Bytes out) {
    out.putField(value, 0, value.length);
    at = out.size() - value.length;
    return skipShape(out, 0) && at == out.size();
  }

  private boolean skipShape(Bytes wkb, int depth) {
    if (wkb.size() - at < HEADER || (wkb.array()[at] & ~1) != 0 || depth > MOST_DEPTH) {
      return false;
    }
    boolean littleEndian = wkb.array()[at++] == 1;
    int word = readInt(wkb, littleEndian);
    int code = word & ~(HAS_Z | HAS_M | HAS_SRID);
    int iso = code / ISO_STEP;
    int type = code % ISO_STEP;
    int pointBytes = XY + Double.BYTES * Integer.bitCount(iso | (word & (HAS_Z | HAS_M)));
    at += (word & HAS_SRID) != 0 ? Integer.BYTES : 0;
    if (iso > 3 || (iso > 0 && code != word) || type < POINT || type > COLLECTION) {
      return false;
    } else if (type == POINT) {
      return skip(wkb, pointBytes);
    }
    int count = readInt(wkb, littleEndian);
    if (count < 0) {
      return false;
    } else if (type == LINE) {
      return count != 1 && skip(wkb, (long) count * pointBytes);
    }
    for (int part = 0; part < count; part++) {
      if (!(type == POLYGON
          ? skipRing(wkb, littleEndian, pointBytes)
          : skipShape(wkb, depth + 1))) {
        return false;
      }
    }
    return true;
  }

  private boolean skipRing(Bytes wkb, boolean littleEndian, int pointBytes) {
    int points = readInt(wkb, littleEndian);
    int first = at;
    if (points < 4 || !skip(wkb, (long) points * pointBytes)) {
      return false;
    }
    int last = at - pointBytes;
    return Arrays.equals(wkb.array(), first, first + XY, wkb.array(), last, last + XY);
  }

  /** Returns -1 past the end. */
  private int readInt(Bytes wkb, boolean littleEndian) {
    if (!skip(wkb, Integer.BYTES)) {
      return -1;
    }
    int value = wkb.intAt(at - Integer.BYTES);
    return littleEndian ? Integer.reverseBytes(value) : value;
  }

  private boolean skip(Bytes wkb, long count) {
    if (count > wkb.size() - at) {
      return false;
    }
    at += (int) count;
    return true;
  }
}
