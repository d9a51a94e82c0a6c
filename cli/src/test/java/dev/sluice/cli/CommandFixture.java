package dev.sluice.cli;

import dev.sluice.testing.TestDatabase;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A scratch database and folder for each test of the command. */
abstract class CommandFixture {
  @TempDir Path folder;
  TestDatabase db;
  Command sluice;

  @BeforeEach
  final void createDatabase() {
    db = TestDatabase.create();
    sluice = new Command(folder, db.uri());
  }

  @AfterEach
  final void dropDatabase() {
    db.close();
  }

  void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  void write(String name, String header, int records, IntFunction<String> record)
      throws IOException {
    try (BufferedWriter out = Files.newBufferedWriter(folder.resolve(name))) {
      out.append(header).append('\n');
      for (int number = 1; number <= records; number++) {
        out.append(record.apply(number)).append('\n');
      }
    }
  }
}
