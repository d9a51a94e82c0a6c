package dev.sluice.connect;

import java.nio.file.Path;
import java.util.List;

/** Looks a service up in {@code pg_service.conf}: the user's first, then the system's. */
final class ServiceFile {
  private ServiceFile() {}

  static Parameters find(String service, Environment environment) {
    List<Path> files = List.of(environment.userServiceFile(), environment.systemServiceFile());
    for (Path file : files) {
      List<String> lines = SettingsFiles.lines(file).stream().map(String::strip).toList();
      for (int i = 0; i < lines.size(); i++) {
        if (lines.get(i).startsWith("[" + service + "]")) {
          return readSection(file, lines, i + 1);
        }
      }
    }
    throw new IllegalArgumentException(
        "Service " + service + " is not defined in " + files.get(0) + " or " + files.get(1) + ".");
  }

  private static Parameters readSection(Path file, List<String> lines, int first) {
    var section = new Parameters();
    for (int i = first; i < lines.size() && !lines.get(i).startsWith("["); i++) {
      String line = lines.get(i);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String[] sides = line.split("=", 2);
      Keyword keyword = sides.length == 2 ? Keyword.named(sides[0]) : null;
      if (keyword == null || keyword == Keyword.SERVICE) {
        throw new IllegalArgumentException(
            file + ", line " + (i + 1) + ": expected keyword=value, with a connection keyword.");
      }
      var entry = new Parameters();
      entry.set(keyword, sides[1]);
      section.fillGapsFrom(entry); // libpq keeps the first of a repeated keyword.
    }
    return section;
  }
}
