package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;

/** Standard output and error. Whatever is printed is plain text, with no password in it. */
final class Terminal {
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\n]]");
  private static final Pattern PASSWORD =
      Pattern.compile(
          "(?i)(postgres(?:ql)?:/+[^:/\\s]*:)\\S*(?=@)|(password\\s*=\\s*)(?:'(?:[^'\\\\]|\\\\.)*'|[^\\s&]*)");
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintStream out;
  private final PrintStream err;
  private final int columns;
  private final boolean colour;
  private boolean live;

  /** {@code columns} is the width of standard error, or 0 if that is no terminal. */
  Terminal(PrintStream out, PrintStream err, int columns, boolean colour) {
    this.out = out;
    this.err = err;
    this.columns = columns;
    this.colour = colour;
  }

  /** Java cannot tell whether standard error is a terminal, so the launcher passes its width. */
  static Terminal system() {
    int columns =
        "dumb".equals(System.getenv("TERM")) ? 0 : Integer.getInteger("sluice.columns", 0);
    boolean colour = columns > 0 && requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty();
    return new Terminal(utf8(FileDescriptor.out), utf8(FileDescriptor.err), columns, colour);
  }

  private static PrintStream utf8(FileDescriptor descriptor) {
    return new PrintStream(new FileOutputStream(descriptor), true, UTF_8);
  }

  int columns() {
    return columns;
  }

  int helpWidth() {
    return columns == 0 ? 100 : Math.max(55, Math.min(columns, 110));
  }

  boolean hasColour() {
    return colour;
  }

  static String redacted(String text) {
    return PASSWORD.matcher(text).replaceAll("$1$2***");
  }

  /** Reads back the tabs and other control characters that {@link #plain} has shown. */
  static String fromPlain(String text) {
    return Pattern.compile("\\\\u00([01]\\p{XDigit})")
        .matcher(text.replace("\\t", "\t"))
        .replaceAll(found -> Character.toString(Integer.parseInt(found.group(1), 16)));
  }

  /** Shows control characters, which could otherwise move the cursor or retitle the window. */
  static String plain(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(found ->
            found.group().equals("\t")
                ? "\\\\t"
                : found.group().equals("\r")
                    ? "\\\\r"
                    : "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  synchronized void result(String text) {
    clear();
    out.println(plain(text));
  }

  void note(String text) {
    print("", text);
  }

  void success(String text) {
    print("32", text);
  }

  void warning(String text) {
    print("33", text);
  }

  void error(String text) {
    print("31", text);
  }

  private synchronized void print(String colourCode, String text) {
    clear();
    String safe = plain(redacted(text));
    err.println(
        colour && !colourCode.isEmpty() ? "\033[" + colourCode + "m" + safe + "\033[0m" : safe);
  }

  /** Redraws the live line. It is kept from wrapping, in case the window has shrunk. */
  synchronized void show(String line) {
    err.print(ERASE_LINE + "\033[?7l" + line + "\033[?7h");
    live = true;
  }

  synchronized void clear() {
    if (live) {
      err.print(ERASE_LINE);
      live = false;
    }
  }
}
