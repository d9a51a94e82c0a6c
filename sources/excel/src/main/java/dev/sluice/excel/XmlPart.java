package dev.sluice.excel;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.WorkbookReader.Parts;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Steps through the elements of one part, in bounded memory. Names are taken without their
 * namespace, which is all that tells strict Open XML from transitional.
 */
final class XmlPart implements Closeable {
  /** Excel's own longest text has 32,767 characters. */
  static final int LONGEST_TEXT = 4 << 20;

  private static final int DEEPEST = 100;
  private static final int BUFFER = 1 << 16;

  private final String part;
  private final long size;
  private final InputStream stream;
  private final XMLStreamReader xml;
  private long read;
  private long readAtLastEvent;
  private int depth;

  private XmlPart(String part, long size, InputStream stream)
      throws IOException, XMLStreamException {
    this.part = part;
    this.size = size;
    this.stream = stream;
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty("jdk.xml.maxElementDepth", DEEPEST);
    // With no DTD these count only the likes of &amp;, and would stop a large sheet.
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    xml = factory.createXMLStreamReader(decoded(new BufferedInputStream(metered(), BUFFER)));
  }

  /** Opens a part at its root element. */
  static XmlPart open(Parts parts, String name) throws IOException {
    InputStream stream = parts.open(name);
    try {
      var opened = new XmlPart(name, parts.size(name).orElse(0), stream);
      opened.nextChild(0);
      return opened;
    } catch (XMLStreamException e) {
      stream.close();
      throw failure(name, e);
    } catch (IOException | RuntimeException e) {
      stream.close();
      throw e;
    }
  }

  /** The parser would hold all of an attribute or a comment, however long. */
  private InputStream metered() {
    return new FilterInputStream(stream) {
      @Override
      public int read(byte[] into, int at, int most) throws IOException {
        if (read - readAtLastEvent > LONGEST_TEXT) {
          throw tooLong();
        }
        int count = super.read(into, at, most);
        read += Math.max(count, 0);
        return count;
      }

      @Override
      public int available() {
        return 0;
      }
    };
  }

  /** A part is in UTF-8 or UTF-16. Left to decode it, the parser would print its errors. */
  private static Reader decoded(BufferedInputStream bytes) throws IOException {
    bytes.mark(1);
    int first = bytes.read();
    bytes.reset();
    if (first == 0xEF) {
      bytes.skipNBytes("\uFEFF".getBytes(UTF_8).length);
    }
    return new InputStreamReader(bytes, (first >= 0xFE ? UTF_16 : UTF_8).newDecoder());
  }

  /** Returns how many elements are open. */
  int depth() {
    return depth;
  }

  /**
   * Moves to the next child of the element at this depth, past what is left of the last one.
   * Returns false at that element's end.
   */
  boolean nextChild(int parent) throws IOException {
    while (depth >= parent) {
      int event = next();
      if (event == XMLStreamConstants.END_DOCUMENT) {
        return false;
      } else if (event == XMLStreamConstants.START_ELEMENT && depth == parent + 1) {
        return true;
      }
    }
    return false;
  }

  /** As {@link #nextChild(int)}, but only to one with this name. */
  boolean nextChild(int parent, String name) throws IOException {
    while (nextChild(parent)) {
      if (name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  /** Reads to the end of the part, where its checksum is checked. */
  void finish() throws IOException {
    while (xml.getEventType() != XMLStreamConstants.END_DOCUMENT) {
      next();
    }
  }

  private int next() throws IOException {
    try {
      int event = xml.next();
      readAtLastEvent = read;
      switch (event) {
        case XMLStreamConstants.START_ELEMENT -> depth++;
        case XMLStreamConstants.END_ELEMENT -> depth--;
        case XMLStreamConstants.DTD -> throw damaged("has a DTD, which no workbook may");
        default -> {}
      }
      return event;
    } catch (XMLStreamException e) {
      throw failure(part, e);
    }
  }

  String name() {
    return xml.getLocalName();
  }

  /** Returns the attribute's value, or the empty string. */
  String attribute(String name) {
    return requireNonNullElse(xml.getAttributeValue(null, name), "");
  }

  int number(String attribute, int fallback) throws IOException {
    String value = attribute(attribute);
    return value.isEmpty() ? fallback : parseNumber(value);
  }

  int parseNumber(String text) throws IOException {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw damaged("has \"%.40s\" where a whole number belongs".formatted(text));
    }
  }

  boolean flag(String attribute, boolean fallback) {
    String value = attribute(attribute);
    return value.isEmpty() ? fallback : value.equals("1") || value.equalsIgnoreCase("true");
  }

  /** Returns the element's text, and moves to its end. */
  String text() throws IOException {
    String first = "";
    StringBuilder whole = null;
    for (int own = depth; depth >= own; ) {
      if (next() != XMLStreamConstants.CHARACTERS) {
        continue;
      } else if (first.isEmpty()) {
        first = xml.getText();
        continue;
      }
      whole = whole == null ? new StringBuilder(first) : whole;
      whole.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
      if (whole.length() > LONGEST_TEXT) {
        throw tooLong();
      }
    }
    return whole == null ? first : whole.toString();
  }

  double fraction() {
    return size == 0 ? 1 : (double) read / size;
  }

  IOException tooLong() {
    return damaged("has a text of over " + (LONGEST_TEXT >> 20) + " MB");
  }

  IOException damaged(String problem) {
    return new IOException(part + " " + problem);
  }

  private static IOException failure(String part, XMLStreamException e) {
    return switch (e.getNestedException()) {
      case CharacterCodingException cause -> new IOException(part + " is not UTF-8 text", cause);
      case IOException cause -> cause;
      case null, default ->
          new IOException(
              part
                  + " is damaged: "
                  + String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", ""),
              e);
    };
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
