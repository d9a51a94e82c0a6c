package dev.sluice.internal.input;

import java.io.Closeable;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.TreeSet;

/**
 * Decompresses the files that a pass comes to next, each on a thread of its own, as far as a fixed
 * amount of memory allows. The pass still reads them one after another.
 */
public final class DecompressAhead implements Closeable {
  private static final long BYTES_PER_WORKER = 16 << 20;
  private static final long MOST_BYTES = 64 << 20;
  private static final int HEAP_SHARE = 8;

  /** What a file may hold whatever the others do, so that whoever reads it never waits for them. */
  private static final int OWN_CHUNKS = 8;

  private final List<Replay> inputs;
  private final int workers;
  private final long budget;

  /** The files that are begun and not yet passed, in order. */
  private final Deque<Share> shares = new ArrayDeque<>();

  private final Deque<ByteBuffer> spare = new ArrayDeque<>();
  private final TreeSet<Integer> waiting = new TreeSet<>();
  private long used;
  private int current;
  private int next;

  public DecompressAhead(List<Replay> inputs, int workers) {
    this.inputs = inputs;
    this.workers = workers;
    long affordable = Runtime.getRuntime().maxMemory() / HEAP_SHARE;
    budget = Math.min(Math.min(workers * BYTES_PER_WORKER, MOST_BYTES), affordable);
  }

  /** The pass is about to read the input with this index, and is done with those before it. */
  public void reach(int index) {
    while (!shares.isEmpty() && shares.getFirst().index < index) {
      shares.removeFirst().end();
    }
    moveTo(index);
    long decoders = shares.stream().mapToLong(share -> share.decoderBytes).sum();
    for (next = Math.max(next, index + 1);
        next < inputs.size() && next <= index + workers;
        next++) {
      Replay input = inputs.get(next);
      if (input.isCompressedFile()) {
        decoders += input.encoding().decoderBytes();
        if (decoders > budget / 2) {
          break;
        }
        var share = new Share(next, input.encoding().decoderBytes());
        shares.add(share);
        input.beginAhead(share);
      }
    }
  }

  private synchronized void moveTo(int index) {
    current = index;
    notifyAll();
  }

  @Override
  public void close() {
    shares.forEach(Share::end);
    shares.clear();
  }

  /** One file's part of the memory. What comes free goes to the earliest file that wants it. */
  private final class Share implements Pump.Chunks {
    final int index;
    final long decoderBytes;
    private int held;
    private boolean ended;

    Share(int index, long decoderBytes) {
      this.index = index;
      this.decoderBytes = decoderBytes;
      synchronized (DecompressAhead.this) {
        used += decoderBytes;
      }
    }

    @Override
    public ByteBuffer take() throws InterruptedException {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      synchronized (DecompressAhead.this) {
        waiting.add(index);
        try {
          while (!mayTake()) {
            DecompressAhead.this.wait();
          }
        } finally {
          waiting.remove(index);
          DecompressAhead.this.notifyAll();
        }
        hold(1);
        return spare.isEmpty() ? ByteBuffer.allocate(Pump.CHUNK_BYTES) : spare.pop();
      }
    }

    private boolean mayTake() {
      return held < OWN_CHUNKS
          || (!ended && used < budget && Integer.valueOf(index).equals(waiting.higher(current)));
    }

    @Override
    public void give(ByteBuffer chunk) {
      synchronized (DecompressAhead.this) {
        hold(-1);
        spare.push(chunk);
        DecompressAhead.this.notifyAll();
      }
    }

    private void hold(int chunks) {
      held += chunks;
      used += ended ? 0 : (long) chunks * Pump.CHUNK_BYTES;
    }

    /** Chunks that were never read do not come back. */
    void end() {
      inputs.get(index).dropAhead();
      synchronized (DecompressAhead.this) {
        ended = true;
        used -= decoderBytes + (long) held * Pump.CHUNK_BYTES;
      }
    }
  }
}
