package dev.sluice.internal.remote;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Matches names as a local glob does. A path cannot stand in, since a key may be any text. */
final class Glob {
  private Glob() {}

  /** Returns the index of the first wildcard, or -1. */
  static int firstWildcard(String text) {
    for (int at = 0; at < text.length(); at++) {
      if ("*?[{".indexOf(text.charAt(at)) >= 0) {
        return at;
      }
    }
    return -1;
  }

  /** A bracket or brace that is never closed stands for itself. */
  static Predicate<String> matcher(String glob) {
    var regex = new StringBuilder();
    boolean inBraces = false;
    for (int at = 0; at < glob.length(); ) {
      int next = glob.offsetByCodePoints(at, 1);
      char first = glob.charAt(at);
      if (glob.startsWith("**", at)) {
        boolean folders = glob.startsWith("**/", at);
        regex.append(folders ? "(?:.*/)?" : ".*");
        next = at + (folders ? 3 : 2);
      } else if (first == '*' || first == '?') {
        regex.append(first == '*' ? "[^/]*" : "[^/]");
      } else if (first == '[' && glob.indexOf(']', at + 2) > 0) {
        next = glob.indexOf(']', at + 2) + 1;
        regex.append(characterClass(glob.substring(at + 1, next - 1)));
      } else if (first == '{' && !inBraces && glob.indexOf('}', at) > 0) {
        regex.append("(?:");
        inBraces = true;
      } else if (inBraces && (first == ',' || first == '}')) {
        regex.append(first == ',' ? '|' : ')');
        inBraces = first == ',';
      } else {
        regex.append(Pattern.quote(glob.substring(at, next)));
      }
      at = next;
    }
    return Pattern.compile(regex.toString(), Pattern.DOTALL).asMatchPredicate();
  }

  private static String characterClass(String members) {
    String escaped = members.replaceAll("[\\\\\\[\\]&^]", "\\\\$0");
    return "(?!/)[" + (escaped.startsWith("!") ? "^" + escaped.substring(1) : escaped) + "]";
  }
}
