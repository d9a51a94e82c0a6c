package dev.sluice.excel;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's format says that its number is. Rounding, separators, currencies and percent signs
 * only dress a number up, and so say nothing.
 *
 * @param sections the alternatives of a number's format, each for the values that it names
 */
record NumberFormat(Meaning meaning, List<Section> sections) {
  enum Meaning {
    NUMBER,
    DATE,
    TIME,
    DATE_TIME,
    DURATION
  }

  static final NumberFormat GENERAL = new NumberFormat(Meaning.NUMBER, List.of());

  /** Excel allows 255 characters. */
  private static final int LONGEST = 1000;

  private static final Pattern TOKEN =
      Pattern.compile("(?is)\"[^\"]*\"?|[\\\\_*].|\\[[^]]*]|general|am/pm|a/p|s\\.0+|.");
  private static final Pattern ELAPSED = Pattern.compile("(?i)\\[(h+|m+|s+)]");
  private static final Pattern CONDITION = Pattern.compile("\\[(<=|>=|<>|<|>|=)(\\d{1,18})]");

  /** Returns one of the formats that a workbook uses without defining them. */
  static NumberFormat builtIn(int id) {
    // Those above 26 are East Asian and Thai.
    return new NumberFormat(
        switch (id) {
          case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36 -> Meaning.DATE;
          case 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81 -> Meaning.DATE;
          case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> Meaning.TIME;
          case 22, 77 -> Meaning.DATE_TIME;
          case 46, 79 -> Meaning.DURATION;
          default -> Meaning.NUMBER;
        },
        List.of());
  }

  static NumberFormat of(String code) {
    if (code.length() > LONGEST) {
      return GENERAL;
    }
    List<List<String>> sections = new ArrayList<>(List.of(new ArrayList<>()));
    for (Matcher token = TOKEN.matcher(code); token.find(); ) {
      if (token.group().equals(";")) {
        sections.add(new ArrayList<>());
      } else {
        sections.getLast().add(token.group());
      }
    }
    return new NumberFormat(
        meaningOf(sections.getFirst()), sections.stream().map(Section::of).toList());
  }

  private static Meaning meaningOf(List<String> tokens) {
    if (tokens.stream().anyMatch(ELAPSED.asMatchPredicate())) {
      return Meaning.DURATION;
    }
    String letters =
        tokens.stream()
            .map(token -> token.toLowerCase(Locale.ROOT))
            .map(token -> token.startsWith("s.") ? "s" : token)
            .filter(token -> token.length() == 1)
            .collect(joining());
    boolean time = hasAny(letters, "hs");
    // Beside hours or seconds, m is for minutes.
    boolean date = hasAny(letters, time ? "yd" : "ymd") || letters.contains("mmm");
    if (hasAny(letters, "0#?") || !(date || time)) {
      return Meaning.NUMBER;
    }
    return !time ? Meaning.DATE : date ? Meaning.DATE_TIME : Meaning.TIME;
  }

  private static boolean hasAny(String text, String characters) {
    return text.chars().anyMatch(character -> characters.indexOf(character) >= 0);
  }

  /** Returns the number as a code with its leading zeros, or null if it is not shown as one. */
  @Nullable String asCode(String number) {
    for (Section section : sections) {
      if (section.condition() == null && section.literals().isEmpty()) {
        return null;
      } else if (number.length() > 18 || !number.chars().allMatch(Character::isDigit)) {
        return null;
      } else if (section.condition() == null || section.condition().test(Long.parseLong(number))) {
        return section.literals().isEmpty() ? null : section.show(number);
      }
    }
    return null;
  }

  /**
   * One alternative of a format.
   *
   * @param literals of a code such as {@code 00000\-0000}, the text before each digit; else empty
   */
  record Section(@Nullable LongPredicate condition, List<String> literals) {
    static Section of(List<String> tokens) {
      LongPredicate condition =
          tokens.stream()
              .map(CONDITION::matcher)
              .filter(Matcher::matches)
              .findFirst()
              .map(found -> comparing(found.group(1), Long.parseLong(found.group(2))))
              .orElse(null);
      return new Section(condition, literalsOf(tokens));
    }

    private static LongPredicate comparing(String operator, long bound) {
      return value -> operator.contains(value < bound ? "<" : value > bound ? ">" : "=");
    }

    private static List<String> literalsOf(List<String> tokens) {
      List<String> literals = new ArrayList<>();
      var pending = new StringBuilder();
      for (String token : tokens) {
        switch (token.charAt(0)) {
          case '.', ',', '%', '/', '?', 'E', 'e' -> {
            return List.of();
          }
          case '0', '#' -> {
            if (literals.isEmpty() && token.equals("#")) {
              return List.of();
            }
            literals.add(pending.toString());
            pending.setLength(0);
          }
          case '"' -> pending.append(token.replace("\"", ""));
          case '\\' -> pending.append(token.substring(1));
          case '[', '_', '*' -> {}
          default -> pending.append(token);
        }
      }
      if (literals.size() < 2) {
        return List.of();
      }
      // A prefix such as INV- belongs to the code. A currency's sign, or a unit after it, does not.
      if (literals.getFirst().chars().noneMatch(c -> Character.isLetter(c) || c == '(')) {
        literals.set(0, "");
      }
      return List.copyOf(literals);
    }

    String show(String digits) {
      String padded = "0".repeat(Math.max(literals.size() - digits.length(), 0)) + digits;
      int extra = padded.length() - literals.size();
      var shown = new StringBuilder(literals.getFirst()).append(padded, 0, extra + 1);
      for (int place = 1; place < literals.size(); place++) {
        shown.append(literals.get(place)).append(padded.charAt(extra + place));
      }
      return shown.toString();
    }
  }
}
