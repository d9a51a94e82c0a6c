package dev.sluice.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns field names into column names, and compares them loosely. */
public final class Names {
  private static final int MOST_BYTES = 63;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");
  private static final Pattern NOT_WORD = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
  private static final Pattern NOT_NAME = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]+");

  private static final Pattern CLEAN = Pattern.compile("[a-z_][a-z_0-9]{0,62}");

  private Names() {}

  /** Returns what is left of a name without case, spaces and punctuation. */
  static String loose(String name) {
    return NOT_WORD.matcher(lower(name)).replaceAll("");
  }

  /** Says whether two names differ only in letter case and punctuation. */
  public static boolean areAlike(String one, String other) {
    return loose(one).equals(loose(other)) && !loose(one).isEmpty();
  }

  private static String lower(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  /** Returns a valid column name, or the empty string if nothing of the field's name is left. */
  public static String clean(String field) {
    if (CLEAN.matcher(field).matches() && !SYSTEM_COLUMNS.contains(field)) {
      return field;
    }
    String name = NOT_NAME.matcher(lower(field)).replaceAll(" ").strip().replace(' ', '_');
    if (SYSTEM_COLUMNS.contains(name)) {
      return name + "_";
    }
    return cut(
        !name.isEmpty() && Character.isDigit(name.charAt(0)) ? "_" + name : name, MOST_BYTES);
  }

  /** Returns a valid and distinct column name for each field. */
  public static List<String> distinct(List<String> fields) {
    Set<String> taken = new LinkedHashSet<>();
    for (String field : fields) {
      String base = clean(field).isEmpty() ? "column" + (taken.size() + 1) : clean(field);
      String name = base;
      for (int copy = 2; !taken.add(name); copy++) {
        name = cut(base, MOST_BYTES - ("_" + copy).length()) + "_" + copy;
      }
    }
    return List.copyOf(taken);
  }

  private static String cut(String name, int mostBytes) {
    var chars = CharBuffer.wrap(name);
    UTF_8.newEncoder().encode(chars, ByteBuffer.allocate(mostBytes), true);
    return name.substring(0, chars.position());
  }

  /** Returns the candidate that is fewest edits away, if it is close enough to be a slip. */
  public static Optional<String> nearest(String name, Collection<String> candidates) {
    String wanted = cut(loose(name), MOST_BYTES);
    return candidates.stream()
        .min(Comparator.comparingInt(candidate -> distance(wanted, loose(candidate))))
        .filter(best ->
            !wanted.isEmpty()
                && distance(wanted, loose(best)) <= Math.max(2, wanted.length() / 2)
                // Any short name is a few edits from any other.
                && distance(wanted, loose(best)) < Math.min(wanted.length(), loose(best).length()));
  }

  private static int distance(String a, String b) {
    int[] costs = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = costs[0];
      costs[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
      }
    }
    return costs[b.length()];
  }
}
