package dev.sluice.parquet;

import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one column of one row group, on whichever workers need it. Pages can only be read from
 * their start, so a worker that comes early decodes the slices before its own too. Workers run side
 * by side on different columns, and none waits for a batch that might never be taken up.
 */
final class ChunkDecoder {
  private final Column column;
  private final Buffers buffers;
  private final PageDecoder decoder;
  private final Queue<Slice> waiting = new ConcurrentLinkedQueue<>();

  /**
   * Held by the reader up to the last row, and by each slice, which may refer to the dictionary.
   */
  private final Lease lease = new Lease(this::giveBack);

  private @Nullable Vector dictionary;
  private @Nullable Page current;
  private @Nullable IOException failure;

  ChunkDecoder(Column column, Buffers buffers) {
    this.column = column;
    this.buffers = buffers;
    decoder = new PageDecoder(column, buffers);
  }

  /** Slices are added in the order of their rows. The first row begins in the first page. */
  Slice enqueue(List<Page> pages, long from, long to) {
    var slice = new Slice(pages, from, to);
    waiting.add(slice);
    return slice;
  }

  /** No more slices come. The dictionary is given back when the last is released. */
  void finish(@Nullable Vector entries) {
    dictionary = entries;
    lease.release();
  }

  private synchronized void giveBack() {
    decoder.close();
    if (dictionary != null) {
      dictionary.release();
    }
  }

  /** A batch's share of the column. */
  final class Slice {
    private final long from;
    private final long to;
    private final long checksum;
    private List<Page> pages;
    private @Nullable Vector vector;
    private boolean released;

    private Slice(List<Page> pages, long from, long to) {
      this.pages = pages;
      this.from = from;
      this.to = to;
      lease.retain();
      long sum = 0;
      for (Page page : pages) {
        page.body().lease.retain();
        sum += page.checksum() * (Math.min(page.endRow(), to) - Math.max(page.firstRow(), from));
      }
      checksum = sum;
    }

    long checksum() {
      return checksum;
    }

    Vector decode() throws IOException {
      synchronized (ChunkDecoder.this) {
        while (vector == null) {
          if (failure != null) {
            throw failure;
          }
          decodeNext(waiting.remove());
        }
        return vector;
      }
    }

    void release() {
      synchronized (ChunkDecoder.this) {
        if (released) {
          return;
        } else if (vector == null) {
          waiting.remove(this);
        } else {
          vector.release();
          vector = null;
        }
        released = true;
        releasePages();
        lease.release();
      }
    }

    private void releasePages() {
      for (Page page : pages) {
        page.body().lease.release();
      }
      pages = List.of();
    }
  }

  @SuppressWarnings("ReferenceEquality") // A page is known by its identity.
  private void decodeNext(Slice slice) {
    Vector vector = new Vector(column, buffers);
    try {
      vector.reserve((int) (slice.to - slice.from));
      for (Page page : slice.pages) {
        if (page != current) {
          current = page;
          decoder.open(page.body(), page.dictionary(), page.firstRow());
        }
        if (page == slice.pages.getFirst()) {
          decoder.skipTo(slice.from, vector);
        }
        decoder.readUpTo(slice.to, vector);
      }
      vector.findRows((int) (slice.to - slice.from));
      slice.vector = vector;
      slice.releasePages();
    } catch (RuntimeException e) {
      failure = Damage.in(ChunkReader.place(column, slice.from), e);
    }
  }
}
