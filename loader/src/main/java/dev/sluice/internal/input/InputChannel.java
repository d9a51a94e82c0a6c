package dev.sluice.internal.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** A seekable input as a channel, for the many small reads of a zip archive's index. */
final class InputChannel implements SeekableByteChannel {
  private static final int BLOCK_BYTES = 1 << 12;

  private final Input input;
  private byte[] block = new byte[0];
  private long blockStart = -1;
  private long position;

  InputChannel(Input input) {
    this.input = input;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    int within = (int) (position % BLOCK_BYTES);
    if (blockStart != position - within) {
      try (InputStream in = input.open(position - within, BLOCK_BYTES)) {
        block = in.readAllBytes();
      }
      blockStart = position - within;
    }
    if (within >= block.length) {
      return -1;
    }
    int count = Math.min(into.remaining(), block.length - within);
    into.put(block, within, count);
    position += count;
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long newPosition) {
    position = newPosition;
    return this;
  }

  @Override
  public long size() {
    return input.size();
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}
