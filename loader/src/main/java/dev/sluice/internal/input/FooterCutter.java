package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Passes on all of a text but its last lines. Empty lines at its very end go too, and do not count.
 */
final class FooterCutter implements ByteSource {
  private static final int READ_BYTES = 1 << 18;
  private static final int MOST_HELD = 1 << 26;

  private final ByteSource source;
  private final int lines;
  private final Consumer<List<String>> footer;
  private byte[] bytes;

  /** The bytes from {@code start} to {@code free} can be passed on, and the rest are held back. */
  private int start;

  private int free;
  private int end;
  private boolean ended;

  /** Goes on after the bytes that were {@code taken}, and shows the footer once it is known. */
  FooterCutter(ByteSource source, byte[] taken, int lines, Consumer<List<String>> footer) {
    this.source = source;
    this.lines = lines;
    this.footer = footer;
    bytes = taken;
    end = taken.length;
    free = startOfLastLines();
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    if (start == free && !ended) {
      readMore();
    }
    int count = Math.min(most, free - start);
    System.arraycopy(bytes, start, into, at, count);
    start += count;
    return count == 0 && ended ? -1 : count;
  }

  private void readMore() throws IOException {
    if (end == bytes.length) {
      int held = end - start;
      if (held > Math.min(MOST_HELD, Runtime.getRuntime().maxMemory() / 16)) {
        throw new Failure(
            Message.of(
                "Lines of more than %s are too long for --skip-last.", Words.count(held, "byte")),
            "");
      }
      byte[] next =
          held < bytes.length / 2 && bytes.length >= READ_BYTES
              ? bytes
              : new byte[2 * held + READ_BYTES];
      System.arraycopy(bytes, start, next, 0, held);
      bytes = next;
      start = 0;
      free = 0;
      end = held;
    }
    int count = source.read(bytes, end, bytes.length - end);
    ended = count < 0;
    if (ended) {
      footer.accept(new String(bytes, free, end - free, UTF_8).lines().toList());
    } else if (count > 0) {
      end += count;
      free = startOfLastLines();
    }
  }

  private int startOfLastLines() {
    int at = end;
    while (at > free && (Lines.isBreak(bytes[at - 1]) || bytes[at - 1] == ' ')) {
      at--;
    }
    for (int found = 0; at > free; at--) {
      byte before = bytes[at - 1];
      if ((before == '\n' || (before == '\r' && bytes[at] != '\n')) && ++found == lines) {
        break;
      }
    }
    return at;
  }

  @Override
  public Encoding encoding() {
    return source.encoding();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
