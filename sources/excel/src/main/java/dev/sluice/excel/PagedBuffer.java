package dev.sluice.excel;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are appended, and read in any order. A fixed number of pages stay in memory, and the
 * rest go to a temporary file, which is unlinked at once where the system allows.
 */
final class PagedBuffer implements Closeable {
  /** Small, since a miss reads a whole page for one short string. */
  private static final int PAGE_BYTES = 1 << 12;

  /** Page n can be only in slot n modulo the number of slots. */
  private final byte[] @Nullable [] slots;

  private final long[] pageInSlot;
  private final BitSet unsaved = new BitSet();
  private @Nullable File name;
  private @Nullable RandomAccessFile file;
  private long size;

  PagedBuffer(int memoryBytes) {
    slots = new byte[memoryBytes / PAGE_BYTES][];
    pageInSlot = new long[slots.length];
    Arrays.fill(pageInSlot, -1);
  }

  long size() {
    return size;
  }

  void append(byte[] bytes) throws IOException {
    for (int done = 0; done < bytes.length; ) {
      int within = (int) (size % PAGE_BYTES);
      int count = Math.min(bytes.length - done, PAGE_BYTES - within);
      System.arraycopy(bytes, done, page(size / PAGE_BYTES), within, count);
      unsaved.set(slotOf(size / PAGE_BYTES));
      done += count;
      size += count;
    }
  }

  byte[] read(long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    for (int done = 0; done < length; ) {
      int within = (int) ((offset + done) % PAGE_BYTES);
      int count = Math.min(length - done, PAGE_BYTES - within);
      System.arraycopy(page((offset + done) / PAGE_BYTES), within, bytes, done, count);
      done += count;
    }
    return bytes;
  }

  private int slotOf(long page) {
    return (int) (page % slots.length);
  }

  private byte[] page(long page) throws IOException {
    int slot = slotOf(page);
    if (slots[slot] == null) {
      slots[slot] = new byte[PAGE_BYTES];
    }
    byte[] bytes = requireNonNull(slots[slot]);
    if (pageInSlot[slot] != page) {
      if (unsaved.get(slot)) {
        fileAt(pageInSlot[slot]).write(bytes);
        unsaved.clear(slot);
      }
      if (page * PAGE_BYTES < size) {
        fileAt(page).readFully(bytes);
      }
      pageInSlot[slot] = page;
    }
    return bytes;
  }

  private RandomAccessFile fileAt(long page) throws IOException {
    if (file == null) {
      name = Files.createTempFile("sluice", ".strings").toFile();
      file = new RandomAccessFile(name, "rw");
      name.delete();
    }
    file.seek(page * PAGE_BYTES);
    return file;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
      requireNonNull(name).delete();
    }
  }
}
