package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

final class ShadedJarTest {
  @Test
  void nothingInTheJarCanClashWithAnotherLibrary() throws IOException {
    try (var jar = new ZipFile(System.getProperty("shaded.jar"))) {
      List<String> names = jar.stream().map(ZipEntry::getName).toList();

      assertThat(names)
          .filteredOn(name -> name.endsWith(".class"))
          .contains("dev/sluice/shaded/postgresql/Driver.class")
          .allMatch(name -> name.startsWith("dev/sluice/"));
      assertThat(names)
          .filteredOn(name -> name.matches("META-INF/services/.+"))
          .containsExactly("META-INF/services/org.apache.spark.sql.sources.DataSourceRegister");
    }
  }
}
