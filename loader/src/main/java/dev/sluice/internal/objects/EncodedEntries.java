package dev.sluice.internal.objects;

import dev.sluice.internal.base.Bytes;
import dev.sluice.spi.ValueSink.Dictionary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The fields that a dictionary's entries became, as far as a fixed room allows. */
final class EncodedEntries {
  private static final long[] NONE = {};

  private final int mostBytes;
  private final Bytes fields = new Bytes();
  private @Nullable Dictionary current;

  /** Each field's start above its end, or 0 if the entry has not been met. */
  private long[] places = NONE;

  /** How many of the dictionary's first entries have a place. */
  private int kept;

  EncodedEntries(int mostBytes) {
    this.mostBytes = mostBytes;
  }

  void clear() {
    current = null;
  }

  /** Appends the entry's field, and returns false if it is not kept. */
  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  boolean copy(Dictionary dictionary, int entry, Bytes out) {
    if (dictionary != current) {
      turnTo(dictionary);
    }
    long place = entry < kept ? places[entry] : 0;
    if (place != 0) {
      out.putPadded(fields.array(), (int) (place >>> Integer.SIZE), (int) place);
    }
    return place != 0;
  }

  private void turnTo(Dictionary dictionary) {
    current = dictionary;
    kept = Math.min(dictionary.size(), mostBytes / Long.BYTES);
    places = places.length < kept ? new long[kept] : places;
    Arrays.fill(places, 0, kept, 0);
    fields.truncate(0);
  }

  /** Keeps what was written from {@code mark} on, after a {@link #copy} that failed. */
  void keep(int entry, Bytes out, int mark) {
    int start = fields.size();
    if (entry < kept && out.size() - mark <= mostBytes - start) {
      fields.putPadded(out.array(), mark, out.size());
      places[entry] = (long) start << Integer.SIZE | fields.size();
    }
  }
}
