package dev.sluice.connect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@code .pgpass} file: lines of host:port:database:user:password, where * matches anything. */
final class PasswordFile {
  private static final String FIELD = "((?:\\\\.|[^:])*+)";
  private static final Pattern ENTRY = Pattern.compile((FIELD + ":").repeat(4) + FIELD);

  private PasswordFile() {}

  static @Nullable String find(Path file, Endpoint endpoint, String database, String user) {
    List<String> lines = SettingsFiles.lines(file);
    if (lines.isEmpty() || !isPrivate(file)) {
      return null;
    }
    for (String line : lines) {
      Matcher entry = ENTRY.matcher(line);
      if (!line.startsWith("#")
          && entry.lookingAt()
          && endpoint.passwordFileNames().stream().anyMatch(host -> matches(entry.group(1), host))
          && matches(entry.group(2), Integer.toString(endpoint.port()))
          && matches(entry.group(3), database)
          && matches(entry.group(4), user)) {
        return entry.group(5).isEmpty() ? null : unescape(entry.group(5));
      }
    }
    return null;
  }

  private static boolean matches(String field, String wanted) {
    return field.equals("*") || unescape(field).equals(wanted);
  }

  private static String unescape(String field) {
    return field.replaceAll("\\\\(.)", "$1");
  }

  /** libpq ignores a file that others have any access to. */
  private static boolean isPrivate(Path file) {
    var posix = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    try {
      return posix == null
          || PosixFilePermissions.toString(posix.readAttributes().permissions()).endsWith("------");
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }
}
