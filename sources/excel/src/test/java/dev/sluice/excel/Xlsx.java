package dev.sluice.excel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes workbooks down to their XML, so that a test can have what no library would write. */
final class Xlsx {
  /** Writes the content of a part, which may be too large to hold. */
  interface Content {
    void writeTo(Writer out) throws IOException;
  }

  /** A cell's attributes and children, after its name and reference. */
  record Raw(String xml) {}

  private static final String TYPES =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  private final Map<String, Content> parts = new LinkedHashMap<>();
  private final List<String> tabs = new ArrayList<>();
  private final List<String> formats = new ArrayList<>();
  private String settings = "";
  private int compression = Deflater.BEST_SPEED;

  static Raw raw(String xml) {
    return new Raw(xml);
  }

  static Raw error(String value) {
    return raw("t='e'><v>" + value + "</v>");
  }

  /** A number in the style that {@link #format} added as this one, from 1. */
  static Raw styled(int style, String number) {
    return raw("s='" + style + "'><v>" + number + "</v>");
  }

  /** Strings, numbers, booleans and raw cells. The empty string is no cell. */
  static String row(int number, Object... cells) {
    var xml = new StringBuilder("<row r='" + number + "'>");
    for (int column = 0; column < cells.length; column++) {
      String rest =
          switch (cells[column]) {
            case Raw raw -> raw.xml();
            case Number value -> "><v>" + value + "</v>";
            case Boolean value -> "t='b'><v>" + (value ? 1 : 0) + "</v>";
            default -> "t='inlineStr'><is><t>" + cells[column] + "</t></is>";
          };
      if (!cells[column].equals("")) {
        xml.append("<c r='")
            .append((char) ('A' + column))
            .append(number)
            .append("' " + rest + "</c>");
      }
    }
    return xml.append("</row>").toString();
  }

  static Xlsx of(String... rows) {
    return new Xlsx().sheet("Data", rows);
  }

  Xlsx sheet(String name, String... rows) {
    return sheet(name, "visible", out -> out.write(String.join("", rows)));
  }

  Xlsx hidden(String name, String... rows) {
    return sheet(name, "hidden", out -> out.write(String.join("", rows)));
  }

  Xlsx sheet(String name, String state, Content rows) {
    int id = tabs.size() + 1;
    tabs.add(
        "<sheet name='%s' sheetId='%d' state='%s' r:id='r%d'/>".formatted(name, id + 7, state, id));
    return part("xl/sheet" + id + ".xml", within("worksheet", within("sheetData", rows)));
  }

  Xlsx strings(Content items) {
    return part("xl/texts.xml", within("sst", items));
  }

  /** Adds a style with a format's code, or with a built-in format's id after an equals sign. */
  Xlsx format(String code) {
    formats.add(code);
    return this;
  }

  /** Adds elements to the workbook's own part. */
  Xlsx settings(String xml) {
    settings = xml;
    return this;
  }

  Xlsx uncompressed() {
    compression = Deflater.NO_COMPRESSION;
    return this;
  }

  Xlsx part(String name, String content) {
    return part(name, out -> out.write(content));
  }

  Xlsx part(String name, Content content) {
    parts.put(name, content);
    return this;
  }

  private static Content within(String element, Content content) {
    return out -> {
      out.write("<" + element + ">");
      content.writeTo(out);
      out.write("</" + element + ">");
    };
  }

  static String relationship(String id, String type, String target) {
    return "<Relationship Id='%s' Type='%s/%s' Target='%s'/>".formatted(id, TYPES, type, target);
  }

  private String styles() {
    var codes = new StringBuilder();
    var styles = new StringBuilder("<xf/>");
    for (int index = 0; index < formats.size(); index++) {
      String code = formats.get(index);
      codes.append(
          "<numFmt numFmtId='%d' formatCode='%s'/>"
              .formatted(200 + index, code.replace("<", "&lt;")));
      styles.append(
          "<xf numFmtId='%s'/>".formatted(code.startsWith("=") ? code.substring(1) : 200 + index));
    }
    return "<styleSheet><numFmts>%s</numFmts><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs>%s</cellXfs></styleSheet>"
        .formatted(codes, styles);
  }

  Path write(Path file) throws IOException {
    String sheets =
        IntStream.rangeClosed(1, tabs.size())
            .mapToObj(id -> relationship("r" + id, "worksheet", "sheet" + id + ".xml"))
            .collect(joining());
    var all =
        new Xlsx()
            .part("[Content_Types].xml", "<Types/>")
            .part(
                "_rels/.rels",
                "<Relationships>"
                    + relationship("r", "officeDocument", "xl/book.xml")
                    + "</Relationships>")
            .part(
                "xl/book.xml",
                "<workbook xmlns:r='%s'>%s<sheets>%s</sheets></workbook>"
                    .formatted(TYPES, settings, String.join("", tabs)))
            .part(
                "xl/_rels/book.xml.rels",
                "<Relationships>"
                    + sheets
                    + relationship("a", "styles", "/XL/Styles.xml")
                    + relationship("b", "sharedStrings", "../xl/texts.xml")
                    + "</Relationships>")
            .part("xl/styles.xml", styles());
    all.parts.putAll(parts);
    try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      zip.setLevel(compression);
      var out = new BufferedWriter(new OutputStreamWriter(zip, UTF_8), 1 << 16);
      for (Map.Entry<String, Content> part : all.parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        part.getValue().writeTo(out);
        out.flush();
      }
    }
    return file;
  }
}
