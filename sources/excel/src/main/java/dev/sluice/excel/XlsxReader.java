package dev.sluice.excel;

import dev.sluice.spi.WorkbookException;
import dev.sluice.spi.WorkbookReader;
import dev.sluice.spi.WorkbookReader.Cells;
import dev.sluice.spi.WorkbookReader.Parts;
import dev.sluice.spi.WorkbookReader.Sheet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads workbooks in Office Open XML: {@code .xlsx}, {@code .xlsm} and their templates. */
public final class XlsxReader implements WorkbookReader {
  private record Tab(String name, boolean hidden, String relationship) {}

  private record Worksheet(String name, boolean isHidden, Workbook workbook, String part)
      implements Sheet {
    /** A tab that holds a chart has a part too, with no cells in it. */
    @Override
    public Cells open() throws IOException {
      return new SheetCells(workbook, part);
    }
  }

  /** Creates the reader. The loader does that itself. */
  public XlsxReader() {}

  @Override
  public List<Sheet> sheets(Parts parts) throws IOException {
    String main =
        Relationships.of(parts, "")
            .partOfType("officeDocument")
            .orElseThrow(XlsxReader::noWorkbook);
    if (main.endsWith(".bin")) {
      throw new WorkbookException(
          "is a binary workbook (.xlsb), which Sluice does not read.", "Save it as .xlsx or CSV.");
    }
    List<Tab> tabs = new ArrayList<>();
    DateSystem dates = DateSystem.EXCEL_1900;
    boolean awaitsCalculation = false;
    try (XmlPart xml = XmlPart.open(parts, main)) {
      if (!xml.name().equals("workbook")) {
        throw noWorkbook();
      }
      while (xml.nextChild(1)) {
        switch (xml.name()) {
          case "fileVersion" ->
              dates = xml.attribute("appName").equals("Calc") ? DateSystem.TRUE_1900 : dates;
          case "workbookPr" -> dates = dateSystem(xml, dates);
          case "calcPr" -> awaitsCalculation = xml.flag("fullCalcOnLoad", false);
          case "sheets" -> readTabs(xml, tabs);
          default -> {}
        }
      }
      xml.finish();
    }
    Relationships related = Relationships.of(parts, main);
    Optional<String> styles = related.partOfType("styles");
    var workbook =
        new Workbook(
            parts,
            related.partOfType("sharedStrings").orElse("xl/sharedStrings.xml"),
            styles.isPresent() ? Styles.read(parts, styles.get()) : Styles.NONE,
            dates,
            awaitsCalculation);
    return sheetsOf(tabs, related, workbook);
  }

  private static DateSystem dateSystem(XmlPart properties, DateSystem usual) {
    if (properties.flag("date1904", false)) {
      return DateSystem.EXCEL_1904;
    }
    return properties.flag("dateCompatibility", true) ? usual : DateSystem.TRUE_1900;
  }

  private static void readTabs(XmlPart xml, List<Tab> tabs) throws IOException {
    while (xml.nextChild(2, "sheet")) {
      if (tabs.size() == Relationships.MOST) {
        throw xml.damaged("lists too many sheets");
      }
      String state = xml.attribute("state");
      tabs.add(
          new Tab(
              CellText.unescape(xml.attribute("name")),
              state.equals("hidden") || state.equals("veryHidden"),
              xml.attribute("id")));
    }
  }

  private static List<Sheet> sheetsOf(List<Tab> tabs, Relationships related, Workbook workbook)
      throws IOException {
    List<Sheet> sheets = new ArrayList<>();
    for (Tab tab : tabs) {
      Relationships.Target target = related.byId().get(tab.relationship());
      if (target != null) {
        sheets.add(new Worksheet(tab.name(), tab.hidden(), workbook, target.part()));
      } else if (!tab.hidden()) {
        // A hidden tab with no part is what remains of an old macro module.
        throw new IOException("the sheet " + tab.name() + " is missing");
      }
    }
    if (sheets.isEmpty()) {
      throw new IOException("it has no sheets");
    }
    return sheets;
  }

  private static WorkbookException noWorkbook() {
    return new WorkbookException(
        "is an office document, but no workbook.", "Save its table as .xlsx or CSV.");
  }
}
