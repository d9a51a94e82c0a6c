package dev.sluice.internal.base;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sluice.options.Advice;
import dev.sluice.options.Commit;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.MissingFields;
import dev.sluice.options.Mode;
import dev.sluice.options.Setting;
import dev.sluice.options.Wording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Text that names settings. It keeps our own words apart from the user's, so that only ours are
 * reworded. Wherever a message is taken, a plain string is too, and stays as it is.
 *
 * @param template our words, as the command says them, with {@code %s} for each value. A flag's
 *     operand is {@code %s}, a placeholder in capitals, or a mode's name. Braces around both mark a
 *     value that is in force, and so is no advice. A run of {@code --null %s} is one piece of
 *     advice, since the library takes all markers in one call.
 * @param values any other text
 */
public record Message(String template, List<String> values) implements CharSequence, Wording.Text {
  private static final String VALUE = "%s";

  /** In a class of its own, since most loads word no message. */
  private static final class Syntax {
    static final Map<String, Setting> SETTINGS =
        Arrays.stream(Setting.values()).collect(toMap(Setting::flag, setting -> setting));
    static final String FLAG =
        SETTINGS.keySet().stream()
            .sorted(comparingInt(flag -> -flag.length()))
            .collect(joining("|"));
    static final String OPERAND =
        Stream.<Enum<?>[]>of(
                Mode.values(), Commit.values(), ExtraFields.values(), MissingFields.values())
            .flatMap(Arrays::stream)
            .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .collect(joining("|", "(?:%s|(?:[A-Z]+|", ")\\b)"));
    static final Pattern TOKEN =
        Pattern.compile(
            "\\{?(?<flag>%1$s)(?: (?<operands>%2$s(?:=%2$s)?(?:(?<=--null %%s)(?: --null %%s)++)?))?}?|%%s|(?<=[Tt]he same )command"
                .formatted(FLAG, OPERAND));
  }

  public Message {
    values = List.copyOf(values);
  }

  /** The template is a literal. An argument that is a message or a setting becomes part of it. */
  public static Message of(String template, Object... arguments) {
    var whole = new StringBuilder();
    List<String> values = new ArrayList<>();
    int from = 0;
    for (Object argument : arguments) {
      int at = template.indexOf(VALUE, from);
      whole.append(template, from, at);
      from = at + VALUE.length();
      if (argument instanceof Message part) {
        whole.append(part.template);
        values.addAll(part.values);
      } else if (argument instanceof Setting setting) {
        whole.append(setting.flag());
      } else {
        whole.append(VALUE);
        values.add(argument.toString());
      }
    }
    return new Message(whole.append(template, from, template.length()).toString(), values);
  }

  public static Message from(CharSequence text) {
    return text instanceof Message message ? message : text.isEmpty() ? of("") : of(VALUE, text);
  }

  /** Joins the parts that are not empty, with our own words between them. */
  public static Message join(String between, List<? extends CharSequence> parts) {
    Object[] given = parts.stream().filter(part -> !part.isEmpty()).toArray();
    return of(String.join(between, Collections.nCopies(given.length, VALUE)), given);
  }

  /** Returns the advice to name these spellings of NULL, and no others. */
  public static Message nulls(List<String> markers) {
    return join(" ", markers.stream().distinct().map(marker -> of("--null %s", marker)).toList());
  }

  /** Returns it with a full stop, if it lacks one. */
  public Message sentence() {
    String text = toString();
    return Words.sentence(text).equals(text) ? this : of("%s.", this);
  }

  @Override
  public String in(Wording wording) {
    return word(wording, advice -> {});
  }

  /** Returns the settings that it names, each with the value that it suggests. */
  public List<Advice> advice() {
    List<Advice> all = new ArrayList<>();
    word(Wording.METHODS, all::add);
    return all.stream().distinct().toList();
  }

  private String word(Wording wording, Consumer<Advice> named) {
    if (!template.contains("--") && !template.contains("command")) {
      return template.formatted(values.toArray());
    }
    Iterator<String> rest = values.iterator();
    Matcher token = Syntax.TOKEN.matcher(template);
    var text = new StringBuilder();
    while (token.find()) {
      token.appendReplacement(text, "");
      Setting setting = Syntax.SETTINGS.get(token.group("flag"));
      if (setting == null) {
        text.append(token.group().equals(VALUE) ? rest.next() : wording.load());
        continue;
      }
      List<String> given = new ArrayList<>();
      List<String> placeholders = new ArrayList<>();
      String operands = token.group("operands");
      for (String operand : operands == null ? new String[0] : operands.split("=| --null ", -1)) {
        (Character.isUpperCase(operand.charAt(0)) ? placeholders : given)
            .add(operand.equals(VALUE) ? rest.next() : operand);
      }
      var advice = new Advice(setting, given, placeholders);
      text.append(wording.spell(advice));
      named.accept(
          token.group().endsWith("}") ? new Advice(setting, List.of(), List.of()) : advice);
    }
    return token.appendTail(text).toString();
  }

  /** Leaves out each sentence, or alternative after ", or", that needs a setting not on offer. */
  public Message limitedTo(Predicate<Setting> offered) {
    List<Message> sentences = new ArrayList<>();
    int used = 0;
    for (String sentence : template.split("(?<=\\.) ", -1)) {
      List<Message> kept = new ArrayList<>();
      String[] alternatives = sentence.split(", or ", -1);
      for (String words : alternatives) {
        int count = words.split(VALUE, -1).length - 1;
        var alternative = new Message(words, values.subList(used, used + count));
        used += count;
        if (alternative.advice().stream().map(Advice::setting).allMatch(offered)) {
          kept.add(alternative);
        }
      }
      Message left = join(", or ", kept);
      sentences.add(kept.size() == alternatives.length ? left : left.capitalized().sentence());
    }
    return join(" ", sentences);
  }

  private Message capitalized() {
    if (template.startsWith("--")) {
      return of("Use %s", this);
    }
    return isEmpty() || template.startsWith(VALUE)
        ? this
        : new Message(Character.toUpperCase(template.charAt(0)) + template.substring(1), values);
  }

  @Override
  public boolean isEmpty() {
    return template.isEmpty();
  }

  @Override
  public int length() {
    return toString().length();
  }

  @Override
  public char charAt(int index) {
    return toString().charAt(index);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return toString().subSequence(start, end);
  }

  @Override
  public String toString() {
    return in(Wording.METHODS);
  }
}
