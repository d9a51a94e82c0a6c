package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Recodes text to UTF-8. Unlike a Reader, it delivers all that precedes an undecodable byte before
 * it fails, so that the error can name the line.
 */
final class Transcoder extends BulkInputStream {
  private final InputStream source;
  private final CharsetDecoder decoder;
  private final ByteBuffer undecoded = ByteBuffer.allocate(1 << 16).limit(0);
  private final CharBuffer chars = CharBuffer.allocate(1 << 16);
  private ByteBuffer ready = ByteBuffer.allocate(0);
  private CoderResult last = CoderResult.UNDERFLOW;
  private boolean ended;

  Transcoder(InputStream source, Charset charset) {
    this.source = source;
    this.decoder = charset.newDecoder();
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    while (!ready.hasRemaining()) {
      if (last.isError()) {
        last.throwException();
      } else if (last.isUnderflow()) {
        if (ended) {
          return -1;
        }
        undecoded.compact();
        int count = source.read(undecoded.array(), undecoded.position(), undecoded.remaining());
        ended = count < 0;
        undecoded.position(undecoded.position() + Math.max(count, 0)).flip();
      }
      last = decoder.decode(undecoded, chars.clear(), ended);
      ready = ByteBuffer.wrap(chars.flip().toString().getBytes(UTF_8));
    }
    int count = Math.min(most, ready.remaining());
    ready.get(into, at, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
