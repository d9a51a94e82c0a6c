package dev.sluice.internal.remote;

import static dev.sluice.internal.remote.Transfers.CHUNK_BYTES;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Words;
import dev.sluice.spi.RemoteFile;
import dev.sluice.spi.StoreException;
import dev.sluice.spi.Transfer;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A range of a file on its way here, a bounded distance ahead of its reader.
 *
 * <p>After a cut it asks for the rest of the same version. Without a version it starts over, and
 * goes on only if the bytes that it has passed on come again: all that the reader gets is then the
 * last answer's.
 */
final class Download extends RetryingTask {
  /** Two rounds of the writer and the reader fit in the smallest of these. */
  static final int BUFFER_BYTES =
      Math.clamp(Runtime.getRuntime().maxMemory() / 128, 4 * CHUNK_BYTES, 8 * CHUNK_BYTES);

  /**
   * What the first answer said of the file.
   *
   * @param size in bytes, or -1
   */
  record Description(long size, Optional<String> version) {
    static Description of(Transfer transfer) {
      return new Description(transfer.size().orElse(-1), transfer.version());
    }

    /** Says whether any range of this very version can be asked for. */
    boolean isPinned() {
      return version.isPresent();
    }
  }

  private final RemoteFile file;
  private final long end;
  private final CRC32C checksum = new CRC32C();

  /** Only the writer uses this: the offset of the next byte to be received. */
  private long position;

  private volatile @Nullable Description description;
  private final Deque<byte[]> chunks = new ArrayDeque<>();
  private int readInFirst;
  private int writtenInLast = CHUNK_BYTES;
  private int buffered;
  private boolean complete;

  private Download(
      Transfers transfers, RemoteFile file, @Nullable Description known, long start, long end) {
    super(transfers, file.name());
    this.file = file;
    this.description = known;
    this.position = start;
    this.end = end;
  }

  /** Begins a file's first download. It ignores the end unless the file turns out to be pinned. */
  static Download first(Transfers transfers, RemoteFile file, long end) {
    var download = new Download(transfers, file, null, 0, end);
    download.start();
    return download;
  }

  static Download range(
      Transfers transfers, RemoteFile file, Description pinned, long start, long end) {
    var download = new Download(transfers, file, pinned, start, end);
    download.start();
    return download;
  }

  /** Waits for the first answer. */
  Description description() {
    await(() -> description != null);
    return requireNonNull(description);
  }

  @Override
  void attempt() throws IOException, InterruptedException {
    // A server may send less than it is asked for.
    while (description == null || position < limit()) {
      Description known = description;
      boolean startsOver = known != null && !known.isPinned();
      long from = startsOver ? 0 : position;
      long length = startsOver || end == Long.MAX_VALUE ? Long.MAX_VALUE : end - from;
      try (Transfer transfer = file.fetch(from, length)) {
        transfers.answered();
        heard();
        accept(transfer);
        receive(transfer);
      }
      if (!requireNonNull(description).isPinned()) {
        return;
      }
    }
  }

  private long limit() {
    Description known = requireNonNull(description);
    long size = known.size() < 0 ? Long.MAX_VALUE : known.size();
    return known.isPinned() ? Math.min(end, size) : size;
  }

  private void accept(Transfer transfer) throws IOException {
    Description known = description;
    var found = Description.of(transfer);
    if (known == null) {
      transfer.notice().ifPresent(transfers::notice);
      synchronized (this) {
        description = found;
        notifyAll();
      }
    } else if (known.size() != found.size()
        || (known.isPinned() && !known.version().equals(found.version()))) {
      throw StoreException.changed();
    }
    boolean holdsNext =
        transfer.offset() <= position && (position == limit() || position < promisedEnd(transfer));
    if (!holdsNext) {
      throw StoreException.refused("the server sent another range than it was asked for", "");
    }
  }

  private static long promisedEnd(Transfer transfer) {
    return transfer.length().isPresent()
        ? transfer.offset() + transfer.length().getAsLong()
        : Long.MAX_VALUE;
  }

  private void receive(Transfer transfer) throws IOException, InterruptedException {
    boolean pinned = requireNonNull(description).isPinned();
    passOverKnown(transfer, pinned);
    long stop = Math.min(promisedEnd(transfer), limit());
    while (position < stop) {
      byte[] chunk = awaitRoom();
      int at = writtenInLast();
      int count =
          readBody(transfer, chunk, at, Math.min(CHUNK_BYTES - at, stop - position), position);
      if (count < 0 && stop == Long.MAX_VALUE) {
        return;
      } else if (count < 0) {
        throw cutAt(position);
      } else if (!pinned) {
        checksum.update(chunk, at, count);
      }
      position += count;
      publish(count, position == limit());
    }
    if (position == promisedEnd(transfer)) {
      // A connection is used again only once its client has seen the end.
      transfer.body().read();
    }
  }

  private void passOverKnown(Transfer transfer, boolean pinned) throws IOException {
    long seen = transfer.offset();
    if (seen == position) {
      return;
    }
    var again = new CRC32C();
    byte[] buffer = new byte[CHUNK_BYTES];
    while (seen < position) {
      int count = readBody(transfer, buffer, 0, Math.min(CHUNK_BYTES, position - seen), seen);
      if (count < 0) {
        throw cutAt(seen);
      }
      again.update(buffer, 0, count);
      seen += count;
      heard();
    }
    if (!pinned && again.getValue() != checksum.getValue()) {
      throw StoreException.changed();
    }
  }

  private int readBody(Transfer transfer, byte[] into, int at, long most, long offset)
      throws IOException {
    try {
      return transfer.body().read(into, at, (int) most);
    } catch (IOException e) {
      EOFException cut = cutAt(offset);
      cut.initCause(e);
      throw cut;
    }
  }

  private EOFException cutAt(long offset) {
    long size = requireNonNull(description).size();
    return new EOFException(
        "the transfer was cut off after "
            + (size < 0 ? "" : Words.count(offset) + " of ")
            + Words.count(size < 0 ? offset : size, "byte"));
  }

  /** Returns the chunk to write into. A full buffer is left alone until half of it is read. */
  private synchronized byte[] awaitRoom() throws InterruptedException {
    requireOpen();
    if (buffered >= BUFFER_BYTES) {
      while (buffered > BUFFER_BYTES / 2) {
        wait();
      }
      heard();
    }
    if (writtenInLast == CHUNK_BYTES) {
      chunks.add(transfers.takeChunk());
      writtenInLast = 0;
    }
    return chunks.getLast();
  }

  private synchronized int writtenInLast() {
    return writtenInLast;
  }

  private synchronized void publish(int count, boolean last) {
    complete = last;
    writtenInLast += count;
    buffered += count;
    progressed();
  }

  /**
   * Returns the count read, or -1 at the end. That is less than {@code least} only just before the
   * end, and nothing is used up if it throws.
   */
  int read(byte[] into, int at, int most, int least) {
    await(() -> buffered >= least);
    return take(into, at, most);
  }

  private synchronized int take(byte[] into, int at, int most) {
    int count = Math.min(most, buffered);
    for (int copied = 0; copied < count; ) {
      int piece = Math.min(count - copied, CHUNK_BYTES - readInFirst);
      System.arraycopy(chunks.getFirst(), readInFirst, into, at + copied, piece);
      copied += piece;
      readInFirst += piece;
      if (readInFirst == CHUNK_BYTES) {
        transfers.recycle(chunks.remove());
        readInFirst = 0;
      }
    }
    if (buffered > BUFFER_BYTES / 2 && buffered - count <= BUFFER_BYTES / 2) {
      notifyAll();
    }
    buffered -= count;
    return count == 0 ? -1 : count;
  }

  /**
   * A writer that has had everything is left to hand back its connection. Any other may still be
   * filling its chunk.
   */
  @Override
  synchronized void close() {
    if (!complete) {
      super.close();
    }
    while (chunks.size() > (complete ? 0 : 1)) {
      transfers.recycle(chunks.remove());
    }
    buffered = 0;
  }
}
