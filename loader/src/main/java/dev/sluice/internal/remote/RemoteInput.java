package dev.sluice.internal.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.BulkInputStream;
import dev.sluice.internal.remote.Download.Description;
import dev.sluice.spi.RemoteFile;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One version of a remote file, which can be read like a local one.
 *
 * <p>A load looks at each file's head several times before it reads the file, so the head is kept.
 * The rest of a pinned file comes by ranges. Any other file is kept whole as it arrives, and so is
 * a zip archive, whose readers skip about in small steps.
 */
public final class RemoteInput {
  /** Enough to judge a dialect from, also in UTF-16 or behind zstd's largest block. */
  private static final int HEAD_BYTES = 3 * KeptRange.PIECE_BYTES;

  /** bzip2 gives nothing until it has a whole block. */
  private static final int BZIP2_HEAD_BYTES = 1 << 20;

  /** Holds the footer of most Parquet files. */
  private static final int TAIL_BYTES = KeptRange.PIECE_BYTES;

  private static final int LARGEST_FOOTER = 16 << 20;
  private static final int SHORTEST_GUESS = 1 << 18;

  private final Transfers transfers;
  private final RemoteFile file;
  private final Description description;
  private final KeptRange head;
  private final Object copying = new Object();

  /** What is kept of the end, in order and with no gap. */
  private final List<KeptRange> tails = new ArrayList<>();

  private long size;
  private boolean stream;

  /** Extends the head to the whole file. */
  private @Nullable Download copy;

  /** Goes on from the head, for the first reader to get there. */
  private @Nullable Download ahead;

  /** Whether a reader has gone past the head in this pass, which may be before its turn. */
  private boolean begun;

  private RemoteInput(Transfers transfers, RemoteFile file, Description description) {
    this.transfers = transfers;
    this.file = file;
    this.description = description;
    this.head = new KeptRange(transfers, 0);
    this.size = description.size();
  }

  /**
   * Makes the first request. A file that is the load's only one keeps its connection, so that one
   * request is enough. The others hold none afterwards.
   */
  static RemoteInput probe(Transfers transfers, RemoteFile file, boolean alone) {
    boolean whole = alone && !file.name().toLowerCase(Locale.ROOT).endsWith(".parquet");
    Download first = Download.first(transfers, file, whole ? Long.MAX_VALUE : HEAD_BYTES);
    var input = new RemoteInput(transfers, file, first.description());
    if (alone && transfers.pace() != Pace.WHOLE && input.size < 0) {
      if (transfers.pace() == Pace.LIVE) {
        first.bePatient();
      }
      input.stream = true;
      input.ahead = first;
    } else {
      input.head.extend(first, HEAD_BYTES);
      boolean goesOn = whole || !input.description.isPinned();
      if (!input.keepWhatIsReadAgain(goesOn ? first : null, alone)) {
        first.close();
      }
    }
    return input;
  }

  /** Is given the first download if that goes past the head, and says whether it still needs it. */
  private boolean keepWhatIsReadAgain(@Nullable Download rest, boolean alone) {
    boolean zip = startsWith("PK\3\4");
    if (head.end() < HEAD_BYTES || head.end() == size) {
      size = head.end();
    } else if (!description.isPinned() && alone && !zip) {
      copy = rest;
    } else if (!description.isPinned() || zip) {
      keep(head, rest != null ? rest : range(head.end(), size));
      size = head.end();
    } else if (startsWith("PAR1")) {
      keepFooter();
    } else if (rest != null) {
      head.extend(rest, startsWith("BZh") ? BZIP2_HEAD_BYTES : HEAD_BYTES);
      ahead = rest;
    } else if (startsWith("BZh")) {
      keep(head, range(head.end(), Math.min(BZIP2_HEAD_BYTES, size)));
    }
    return copy != null || ahead != null;
  }

  /** The last eight bytes of Parquet are its footer's length, and its signature. */
  private void keepFooter() {
    long start = Math.max(HEAD_BYTES, size - TAIL_BYTES);
    var tail = new KeptRange(transfers, start);
    keep(tail, range(start, size));
    tails.add(tail);
    byte[] trailer = new byte[Long.BYTES];
    tail.read(size - Long.BYTES, trailer, 0, Long.BYTES);
    int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
    long footer = Math.max(HEAD_BYTES, size - Long.BYTES - length);
    if (footer < start && length <= LARGEST_FOOTER) {
      tails.addFirst(new KeptRange(transfers, footer));
      keep(tails.getFirst(), range(footer, start));
    }
  }

  private boolean startsWith(String signature) {
    byte[] start = new byte[signature.length()];
    head.read(0, start, 0, start.length);
    return new String(start, ISO_8859_1).equals(signature);
  }

  private static void keep(KeptRange kept, Download download) {
    kept.extend(download, Long.MAX_VALUE);
    download.close();
  }

  private Download range(long start, long end) {
    return Download.range(transfers, file, description, start, end);
  }

  public String name() {
    return file.name();
  }

  /** Returns the size in bytes, or -1. */
  public long size() {
    return size;
  }

  public Optional<String> version() {
    return description.version();
  }

  /** Says whether it may never end, and so is read once and not kept. */
  public boolean isStream() {
    return stream;
  }

  /**
   * Starts on what follows the head, unless that is under way. Returns the memory that it takes.
   */
  synchronized long fetchAhead() {
    if (!description.isPinned() || !tails.isEmpty() || head.end() >= size) {
      return 0;
    } else if (ahead == null && !begun) {
      ahead = range(head.end(), size);
    }
    return Math.min(size - head.end(), Download.BUFFER_BYTES);
  }

  synchronized void beginPass() {
    begun = false;
  }

  synchronized void stopFetchingAhead() {
    if (ahead != null && !stream) {
      ahead.close();
      ahead = null;
    }
  }

  private synchronized @Nullable Download takeAhead() {
    Download taken = ahead;
    ahead = null;
    begun = true;
    return taken;
  }

  /** Opens {@code length} bytes from an offset. A failure to read them is a {@code Failure}. */
  public InputStream open(long offset, long length) {
    return new Reader(offset, length);
  }

  private final class Reader extends BulkInputStream {
    private final long start;
    private final long end;
    private final boolean exact;
    private long position;
    private @Nullable Download download;

    Reader(long offset, long length) {
      start = offset;
      position = offset;
      end = offset + Math.min(length, Math.max((size < 0 ? Long.MAX_VALUE : size) - offset, 0));
      exact = length != Long.MAX_VALUE;
    }

    @Override
    public int read(byte[] into, int at, int most) {
      if (most == 0) {
        return 0;
      }
      int count = position < end ? next(into, at, (int) Math.min(most, end - position)) : -1;
      position += Math.max(count, 0);
      return count;
    }

    private int next(byte[] into, int at, int most) {
      if (download != null) {
        int count = download.read(into, at, most, 1);
        if (count > 0 || stream) {
          return count;
        }
        close();
      }
      int count = head.read(position, into, at, most);
      for (int index = 0; count == 0 && index < tails.size(); index++) {
        count = tails.get(index).read(position, into, at, most);
      }
      if (count > 0) {
        return count;
      } else if (copy != null) {
        synchronized (copying) {
          head.extend(copy, position + 1);
        }
        return position < head.end() ? head.read(position, into, at, most) : -1;
      }
      download = begin();
      return download.read(into, at, most, 1);
    }

    /**
     * A reader that names no end may stop at any time, so its ranges grow with what it has read.
     */
    private Download begin() {
      Download begun = !exact && position == head.end() ? takeAhead() : null;
      if (begun != null || stream) {
        return requireNonNull(begun);
      }
      long wanted = exact ? end - position : Math.max(SHORTEST_GUESS, 2 * (position - start));
      long limit = tails.isEmpty() ? end : Math.min(end, tails.getFirst().start());
      return range(position, Math.min(position + wanted, limit));
    }

    @Override
    public void close() {
      if (download != null) {
        download.close();
        download = null;
      }
    }
  }
}
