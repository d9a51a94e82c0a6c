package dev.sluice.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.WorkbookReader.Parts;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The table of texts to which cells refer by number. It is read only as far as a cell has asked,
 * and most writers list the texts in the order of their first use.
 */
final class SharedStrings implements Closeable {
  private static final int TEXT_MEMORY = 8 << 20;
  private static final int INDEX_MEMORY = 2 << 20;

  private final Parts parts;
  private final String part;
  private final PagedBuffer texts = new PagedBuffer(TEXT_MEMORY);

  /** Where each text begins, and then where the last one ends. */
  private final PagedBuffer bounds = new PagedBuffer(INDEX_MEMORY);

  private @Nullable XmlPart xml;
  private int count;

  SharedStrings(Parts parts, String part) {
    this.parts = parts;
    this.part = part;
  }

  String get(int index) throws IOException {
    if (xml == null) {
      xml = XmlPart.open(parts, part);
      markBound();
    }
    while (count <= index && xml.nextChild(1, "si")) {
      texts.append(CellText.read(xml).getBytes(UTF_8));
      markBound();
      count++;
    }
    if (index < 0 || index >= count) {
      throw xml.damaged("lacks the text number " + index + ", which a cell refers to");
    }
    ByteBuffer range = ByteBuffer.wrap(bounds.read((long) index * Long.BYTES, 2 * Long.BYTES));
    long start = range.getLong();
    return new String(texts.read(start, (int) (range.getLong() - start)), UTF_8);
  }

  private void markBound() throws IOException {
    bounds.append(ByteBuffer.allocate(Long.BYTES).putLong(texts.size()).array());
  }

  /** Makes sure that the texts which were used are not damaged. */
  void verify() throws IOException {
    if (xml != null) {
      xml.finish();
    }
  }

  @Override
  public void close() throws IOException {
    try (texts;
        bounds) {
      if (xml != null) {
        xml.close();
      }
    }
  }
}
