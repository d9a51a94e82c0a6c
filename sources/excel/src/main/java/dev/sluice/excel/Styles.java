package dev.sluice.excel;

import dev.sluice.spi.WorkbookReader.Parts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The number format of each style that a cell can have. */
record Styles(List<NumberFormat> formats) {
  static final Styles NONE = new Styles(List.of());

  /** Excel stops at 65,490 styles, and at a few hundred formats. */
  private static final int MOST = 1 << 20;

  private static final int MOST_FORMATS = 1 << 14;

  static Styles read(Parts parts, String part) throws IOException {
    Map<Integer, NumberFormat> byId = new HashMap<>();
    List<Integer> ids = new ArrayList<>();
    try (XmlPart xml = XmlPart.open(parts, part)) {
      while (xml.nextChild(1)) {
        if (xml.name().equals("numFmts")) {
          while (xml.nextChild(2, "numFmt") && byId.size() <= MOST_FORMATS) {
            byId.put(xml.number("numFmtId", 0), NumberFormat.of(xml.attribute("formatCode")));
          }
        } else if (xml.name().equals("cellXfs")) {
          while (xml.nextChild(2) && ids.size() <= MOST) {
            // Some programs wrap a style in mc:AlternateContent.
            if (xml.name().equals("xf") || (xml.nextChild(3) && xml.nextChild(4, "xf"))) {
              ids.add(xml.number("numFmtId", 0));
            }
          }
        }
      }
      if (ids.size() > MOST || byId.size() > MOST_FORMATS) {
        throw xml.damaged("has far more styles than Excel allows");
      }
      xml.finish();
    }
    return new Styles(
        ids.stream().map(id -> byId.computeIfAbsent(id, NumberFormat::builtIn)).toList());
  }

  /** Excel too takes a style that is not defined for the general one. */
  NumberFormat of(int style) {
    return style >= 0 && style < formats.size() ? formats.get(style) : NumberFormat.GENERAL;
  }
}
