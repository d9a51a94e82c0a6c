package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the packages to the layers that docs/architecture.md lists. */
class LayersTest {
  private static final Path SOURCES = Path.of("src/main/java/dev/sluice");
  private static final Pattern REFERENCE =
      Pattern.compile("dev\\.sluice\\.(?:internal\\.)?([a-z]+)\\.[A-Z]");

  /** A package may use only those before it. */
  private static final List<String> ORDER =
      List.of(
          "sink",
          "options",
          "rows",
          "report",
          "base",
          "connect",
          "spi",
          "value",
          "db",
          "catalog",
          "mapping",
          "encode",
          "write",
          "table",
          "merge",
          "source",
          "reject",
          "ledger",
          "plan",
          "control",
          "lane",
          "commit",
          "load",
          "objects",
          "remote",
          "input",
          "format",
          "spelling",
          "create",
          "text",
          "columnar",
          "feed",
          "schema");

  @Test
  void eachPackageUsesOnlyThoseBelowIt() throws IOException {
    Set<String> upward = new TreeSet<>();
    try (Stream<Path> files = Files.walk(SOURCES)) {
      for (Path file :
          files
              .filter(path -> Files.isRegularFile(path) && !path.getParent().equals(SOURCES))
              .toList()) {
        String own = file.getParent().getFileName().toString();
        assertThat(ORDER).contains(own);
        REFERENCE
            .matcher(Files.readString(file))
            .results()
            .filter(used -> ORDER.indexOf(used.group(1)) > ORDER.indexOf(own))
            .forEach(used -> upward.add(own + "/" + file.getFileName() + " uses " + used.group(1)));
      }
    }
    assertThat(upward).isEmpty();
  }
}
