package dev.sluice.examples;

import static java.lang.module.ModuleDescriptor.Requires.Modifier.STATIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Loader;
import dev.sluice.testing.TestDatabase;
import java.io.File;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * As Maven does, puts what a module requires on the module path, and the rest on the class path.
 */
class ModulePathTest {
  private static final List<Path> ENTRIES =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .map(Path::of)
          .toList();

  @Test
  void aModuleLoadsFilesAndRecords(@TempDir Path folder) throws Exception {
    Path csv = folder.resolve("a.csv.gz");
    try (var out = new GZIPOutputStream(Files.newOutputStream(csv))) {
      out.write("id,name\n1,Oslo\n".getBytes(UTF_8));
    }
    Path json = Files.writeString(folder.resolve("b.json"), "[{\"id\": 2, \"name\": \"Bern\"}]");
    Set<Path> modulePath = new LinkedHashSet<>();
    require(Loader.class.getPackageName(), modules(), modulePath);
    Path classes = folder.resolve("classes");
    compileApplication(modulePath, classes);
    modulePath.add(classes);

    try (TestDatabase db = TestDatabase.create()) {
      db.execute("CREATE TABLE t (id int, name text)");
      Process app =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "--module-path=" + path(modulePath),
                  "--class-path="
                      + path(ENTRIES.stream().filter(one -> !modulePath.contains(one)).toList()),
                  "--module=app/app.Main",
                  db.uri(),
                  csv.toString(),
                  json.toString())
              .redirectErrorStream(true)
              .start();

      assertThat(new String(app.getInputStream().readAllBytes(), UTF_8))
          .contains("module app used module dev.sluice");
      assertThat(db.rows("TABLE t ORDER BY id")).containsExactly("1|Oslo", "2|Bern", "3|Riga");
    }
  }

  private static void compileApplication(Set<Path> modulePath, Path classes) {
    String[] arguments = {
      "--module-path=" + path(modulePath),
      "-d",
      classes.toString(),
      "src/test/modular/module-info.java",
      "src/test/modular/app/Main.java"
    };
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static void require(String name, Map<String, ModuleReference> modules, Set<Path> path) {
    ModuleReference module = modules.get(name);
    if (module != null && path.add(Path.of(module.location().orElseThrow()))) {
      module.descriptor().requires().stream()
          .filter(required -> !required.modifiers().contains(STATIC))
          .forEach(required -> require(required.name(), modules, path));
    }
  }

  private static Map<String, ModuleReference> modules() {
    Map<String, ModuleReference> modules = new HashMap<>();
    for (Path entry : ENTRIES) {
      try {
        ModuleFinder.of(entry).findAll().forEach(one -> modules.put(one.descriptor().name(), one));
      } catch (FindException expected) {
        // It can only be on the class path. If a module requires it, the application says so.
      }
    }
    return modules;
  }

  private static String path(Collection<Path> entries) {
    return entries.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }
}
