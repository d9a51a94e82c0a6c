package dev.sluice.internal.input;

import dev.sluice.internal.base.Spool;
import dev.sluice.spi.FileBytes;
import dev.sluice.spi.FileBytes.Range;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Ranges of a remote file, copied to a temporary file in the background. A row group's columns are
 * read side by side, which would otherwise take a request for each page, or memory for them all.
 */
final class FetchedRanges implements FileBytes.Part {
  /** About what arrives in the time that another request would take. */
  private static final long LARGEST_GAP = 1 << 20;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final long CHECK_MILLIS = 50;

  private final Input input;
  private final List<Range> requests;
  private final Window.Checkpoint checkpoint;
  private final Spool spool = new Spool(null);
  private final FutureTask<Boolean> copying = new FutureTask<>(this::copy);

  private FetchedRanges(Input input, List<Range> requests, Window.Checkpoint checkpoint)
      throws IOException {
    this.input = input;
    this.requests = requests;
    this.checkpoint = checkpoint;
  }

  static FetchedRanges start(Input input, List<Range> ranges, Window.Checkpoint checkpoint)
      throws IOException {
    var fetched = new FetchedRanges(input, joined(ranges), checkpoint);
    Thread.ofVirtual().name("sluice-fetch").start(fetched.copying);
    return fetched;
  }

  private static List<Range> joined(List<Range> ranges) {
    List<Range> joined = new ArrayList<>();
    for (Range next : ranges.stream().sorted(Comparator.comparingLong(Range::start)).toList()) {
      if (!joined.isEmpty() && next.start() - joined.getLast().end() <= LARGEST_GAP) {
        Range last = joined.removeLast();
        joined.add(new Range(last.start(), Math.max(last.end(), next.end())));
      } else {
        joined.add(next);
      }
    }
    return joined;
  }

  private boolean copy() throws IOException {
    OutputStream out = spool.appender();
    byte[] buffer = new byte[BUFFER_BYTES];
    for (Range range : requests) {
      try (InputStream in = input.open(range.start(), range.end() - range.start())) {
        for (long left = range.end() - range.start(); left > 0 && !copying.isCancelled(); ) {
          int count = in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length));
          if (count == 0) {
            throw new EOFException();
          }
          out.write(buffer, 0, count);
          left -= count;
        }
      }
    }
    return true;
  }

  @Override
  public void read(long offset, byte[] into, int at, int length) throws IOException {
    while (!isCopied()) {
      checkpoint.check();
    }
    long place = 0;
    for (Range range : requests) {
      place += Math.clamp(offset, range.start(), range.end()) - range.start();
    }
    InputBytes.readFully(spool.open(place), into, at, length);
  }

  private boolean isCopied() throws IOException {
    try {
      return copying.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
    } catch (TimeoutException _) {
      return false;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException failure -> throw failure;
        case RuntimeException failure -> throw failure;
        case null, default -> throw new IOException(e);
      }
    }
  }

  @Override
  public void close() {
    copying.cancel(true);
    spool.close();
  }
}
