package dev.sluice.internal.input;

import dev.sluice.internal.base.BulkInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Decompresses one member after another, past the zeros with which tapes and tools pad them. */
final class Members extends BulkInputStream {
  /** Opens one member, and leaves the source right after it. */
  interface Codec {
    InputStream open(InputStream source) throws IOException;
  }

  private final BufferedInputStream source;
  private final Codec codec;
  private InputStream member;

  Members(BufferedInputStream source, Codec codec) throws IOException {
    this.source = source;
    this.codec = codec;
    member = codec.open(source);
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    int count = member.read(into, at, most);
    while (count < 0 && skipPadding()) {
      member = codec.open(source);
      count = member.read(into, at, most);
    }
    return count;
  }

  /** Returns false at the end. */
  private boolean skipPadding() throws IOException {
    int next;
    do {
      source.mark(1);
      next = source.read();
    } while (next == 0);
    source.reset();
    return next > 0;
  }

  @Override
  public void close() throws IOException {
    member.close();
  }
}
