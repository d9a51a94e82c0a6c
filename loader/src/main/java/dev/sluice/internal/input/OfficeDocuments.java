package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.sluice.internal.base.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Locale;

/** Names the office documents that cannot be loaded, and says how to get one that can. */
final class OfficeDocuments {
  /** Begins a compound file, which holds an old office document or an encrypted new one. */
  static final byte[] COMPOUND_FILE = HexFormat.of().parseHex("d0cf11e0a1b1");

  private static final int HEADER_BYTES = 512;
  private static final int SECTOR_SHIFT_AT = 30;
  private static final int FIRST_DIRECTORY_SECTOR_AT = 48;
  private static final String SAVE_AS =
      "Open it in Excel or LibreOffice, and save it as .xlsx or CSV.";

  private OfficeDocuments() {}

  static Failure ofCompoundFile(String name, InputStream content) throws IOException {
    String names = firstStreamNames(content);
    if (names.contains("Encrypt") || names.contains("DataSpaces")) {
      return new Failure(name + " is an encrypted workbook.", "Save a copy without the password.");
    }
    boolean workbook = names.contains("Workbook") || name.toLowerCase(Locale.ROOT).endsWith(".xls");
    return new Failure(
        workbook
            ? name + " is an Excel 97-2003 workbook (.xls), which Sluice does not read."
            : name + " is an old office document, such as .xls, or an encrypted one.",
        SAVE_AS);
  }

  /** Returns the first sector of the file's directory as text, or nothing if there is none. */
  private static String firstStreamNames(InputStream content) throws IOException {
    ByteBuffer header =
        ByteBuffer.wrap(content.readNBytes(HEADER_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    if (header.limit() < HEADER_BYTES) {
      return "";
    }
    long sector = Integer.toUnsignedLong(header.getInt(FIRST_DIRECTORY_SECTOR_AT));
    long offset = ((sector + 1) << header.get(SECTOR_SHIFT_AT)) - HEADER_BYTES;
    return new String(
        Slice.skipping(content, Math.max(offset, 0), HEADER_BYTES).readAllBytes(), UTF_16LE);
  }

  static Failure ofOpenDocument(String name) {
    return new Failure(
        name + " is an OpenDocument file (.ods), which Sluice does not read.", SAVE_AS);
  }
}
