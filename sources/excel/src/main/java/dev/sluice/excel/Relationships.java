package dev.sluice.excel;

import dev.sluice.spi.WorkbookReader.Parts;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The parts to which one part refers. Their names are the writer's choice. */
record Relationships(Map<String, Target> byId) {
  /** Far more than a workbook has sheets, and few enough to hold. */
  static final int MOST = 1 << 16;

  /** {@code type} is the last word of the relationship's, such as {@code styles}. */
  record Target(String type, String part) {}

  /** Reads those of a part, or of the whole document if its name is empty. */
  static Relationships of(Parts parts, String source) throws IOException {
    String folder = source.substring(0, source.lastIndexOf('/') + 1);
    String name = folder + "_rels/" + source.substring(folder.length()) + ".rels";
    Map<String, Target> byId = new LinkedHashMap<>();
    try (XmlPart xml = XmlPart.open(parts, name)) {
      while (xml.nextChild(1, "Relationship") && byId.size() < MOST) {
        String type = xml.attribute("Type");
        byId.put(
            xml.attribute("Id"),
            new Target(
                type.substring(type.lastIndexOf('/') + 1),
                resolve(folder, xml.attribute("Target"))));
      }
      xml.finish();
    }
    return new Relationships(byId);
  }

  private static String resolve(String folder, String target) {
    String path = target.replace('\\', '/');
    Deque<String> names = new ArrayDeque<>();
    for (String name : (path.startsWith("/") ? path : folder + path).split("/", -1)) {
      switch (name) {
        case "", "." -> {}
        case ".." -> names.pollLast();
        default -> names.add(name);
      }
    }
    return String.join("/", names);
  }

  Optional<String> partOfType(String type) {
    return byId.values().stream()
        .filter(target -> target.type().equals(type))
        .map(Target::part)
        .findFirst();
  }
}
