package dev.sluice.internal.input;

import dev.sluice.internal.base.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A file as it was when the load found it. Its header and types hold for that version only. */
record FileVersion(String name, Path file, BasicFileAttributes found) implements Input.Version {
  @Override
  public void requireCurrent() {
    String change;
    try {
      change = changeTo(Files.readAttributes(file, BasicFileAttributes.class));
    } catch (NoSuchFileException e) {
      // What is open stays whole, and what is not cannot be opened.
      return;
    } catch (IOException e) {
      throw Failure.of("Cannot read " + name, e);
    }
    if (change != null) {
      throw Failure.ofInput(
          name + " " + change + " while it was being loaded.",
          "Run this again once nothing writes to the file, or load a copy of it.");
    }
  }

  private @Nullable String changeTo(BasicFileAttributes now) {
    if (!Objects.equals(now.fileKey(), found.fileKey())) {
      return "was replaced";
    } else if (now.size() != found.size()) {
      return now.size() > found.size() ? "grew" : "was cut";
    }
    return now.lastModifiedTime().equals(found.lastModifiedTime()) ? null : "was written to";
  }

  @Override
  public String stamp() {
    return found.size()
        + " "
        + found.lastModifiedTime().to(TimeUnit.NANOSECONDS)
        + " "
        + found.fileKey();
  }
}
