package dev.sluice.cli;

import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For tables of many short loads: the command runs in the test's own JVM, on one database. */
abstract class InProcessFixture {
  static TestDatabase db;
  @TempDir Path folder;

  @BeforeAll
  static void createDatabase() {
    db = TestDatabase.create();
  }

  @AfterAll
  static void dropDatabase() {
    db.close();
  }

  @BeforeEach
  final void emptyDatabase() {
    db.execute("DROP SCHEMA IF EXISTS public, sluice_state CASCADE; CREATE SCHEMA public");
  }

  Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  /** Runs {@code sluice load} on a file, with flags as they would be typed into a shell. */
  Command.Outcome load(Path file, String flags) {
    List<String> line = new ArrayList<>(List.of("load", file.toString(), "--db", db.uri()));
    line.addAll(ShellWords.of(flags));
    return InProcess.sluice(line.toArray(String[]::new));
  }

  /** Returns the rows of the table "t" in PostgreSQL's own spelling, which tells NULL from "". */
  static String rows() {
    return String.join(" ", db.rows("SELECT t::text FROM t ORDER BY t::text COLLATE \"C\""));
  }
}
