package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A workbook with one sheet, "Parts". */
final class TinyWorkbook {
  private static final String TYPES =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  private static final String LINK =
      "<Relationships><Relationship Id='r' Type='" + TYPES + "/%s' Target='%s'/></Relationships>";

  private TinyWorkbook() {}

  /** Each line is a row, with tabs between its cells. */
  static byte[] of(String lines) {
    var rows = new StringBuilder();
    lines
        .lines()
        .forEach(line -> {
          rows.append("<row>");
          for (String cell : line.split("\t", -1)) {
            rows.append(
                cell.matches("(\\d+(\\.\\d+)?)?")
                    ? "<c>" + (cell.isEmpty() ? "" : "<v>" + cell + "</v>") + "</c>"
                    : "<c t='inlineStr'><is><t>" + cell.replace("<", "&lt;") + "</t></is></c>");
          }
          rows.append("</row>");
        });
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml",
            "<Types/>",
            "_rels/.rels",
            LINK.formatted("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels",
            LINK.formatted("worksheet", "sheet.xml"),
            "xl/workbook.xml",
            "<workbook xmlns:r='"
                + TYPES
                + "'><sheets><sheet name='Parts' sheetId='1' r:id='r'/></sheets></workbook>",
            "xl/sheet.xml",
            "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
