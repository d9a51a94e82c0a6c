package dev.sluice.cli;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/** The command's part in making the archive that {@code bin/sluice} starts faster from. */
final class ClassDataArchive {
  private ClassDataArchive() {}

  /**
   * To be called last, after a load that succeeded, since its classes are the ones worth keeping.
   * If the launcher asked for an archive, another process makes it, and nothing waits for that.
   */
  static void dumpInBackground() {
    String classes = System.getProperty("sluice.classes");
    if (classes == null) {
      return;
    }
    try {
      new ProcessBuilder(
              "/bin/sh",
              Path.of(System.getProperty("sluice.lib"), "dump-classes").toString(),
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              classes,
              System.getProperty("sluice.archive"),
              System.getProperty("java.class.path"))
          .redirectOutput(Redirect.DISCARD)
          .redirectError(Redirect.DISCARD)
          .start();
    } catch (IOException expected) {
      // The load is done, and the next one merely starts no faster.
    }
  }
}
