package dev.sluice.cli;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Notices when cmd.exe has taken part of an argument of {@code sluice.cmd} for its own syntax.
 *
 * <p>PowerShell and other programs quote only arguments with spaces, and cmd.exe parses the line
 * before a batch file can do anything about it. A load without the rest of its flags must not run.
 */
public final class WindowsLauncher {
  /** The launcher ends cmd.exe on this status, before it runs the rest of the line. */
  private static final int LINE_WAS_CUT = 99;

  private static final String ADVICE =
      """
      cmd.exe took a & | < or > in an argument for its own. Nothing was loaded.
      Put that argument in an @FILE, or in cmd.exe itself, in double quotes.\
      """;

  /** The launcher puts this after the arguments, so a line that was cut lacks it. */
  private static final String END = "--sluice-cmd-end";

  private static final Pattern STARTED_FOR_LAUNCHER =
      Pattern.compile("(?i)/c\\s+\"{0,2}[^\"&|<>]*sluice\\.cmd\"?(\\s.*)");
  private static final Pattern QUOTED_OR_ESCAPED = Pattern.compile("\"[^\"]*\"|\\^.");
  private static final Pattern OPERATOR_WITHIN_WORD =
      Pattern.compile("\\s(?!\\d?[&|<>])\\S*[&|<>]");

  private WindowsLauncher() {}

  /** The launcher's entry point. The variable holds the line that cmd.exe was started with. */
  public static void main(String[] args) {
    boolean cutBeforeLauncher = cutsAnArgument(System.getenv().getOrDefault("SLUICE_CMD_LINE", ""));
    if (cutBeforeLauncher || args.length == 0 || !args[args.length - 1].equals(END)) {
      Terminal.system().error(ADVICE);
      System.exit(cutBeforeLauncher ? LINE_WAS_CUT : Main.WRONG_FLAGS);
    }
    Main.main(Arrays.copyOf(args, args.length - 1));
  }

  /** An operator that starts a word, as in {@code >log} or {@code 2>&1}, is meant as one. */
  static boolean cutsAnArgument(String line) {
    Matcher started = STARTED_FOR_LAUNCHER.matcher(line);
    return started.find()
        && OPERATOR_WITHIN_WORD
            .matcher(QUOTED_OR_ESCAPED.matcher(started.group(1)).replaceAll("_"))
            .find();
  }
}
