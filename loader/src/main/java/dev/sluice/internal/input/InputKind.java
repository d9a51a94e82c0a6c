package dev.sluice.internal.input;

import dev.sluice.internal.base.Message;
import dev.sluice.options.Format;
import dev.sluice.options.Setting;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The kinds of input, and which settings each can honour. Any other is refused by name. */
public enum InputKind {
  CSV("CSV"),
  TEXT("in PostgreSQL's text format"),
  JSON("JSON"),
  LINES("read as whole lines"),
  WORKBOOK("a workbook"),
  PARQUET("a Parquet file"),
  OBJECTS("made of Java records");

  private static final Set<InputKind> DELIMITED = EnumSet.of(CSV, TEXT);
  private static final Set<InputKind> CHARACTERS = EnumSet.range(CSV, LINES);
  private static final Set<InputKind> ROWS = EnumSet.range(CSV, WORKBOOK);
  private static final Set<InputKind> FILES = EnumSet.range(CSV, PARQUET);

  private record Rule(Setting setting, boolean given, Set<InputKind> honouredBy) {}

  private final String description;

  InputKind(String description) {
    this.description = description;
  }

  public static InputKind of(Format format) {
    return switch (format) {
      case CSV -> CSV;
      case TEXT -> TEXT;
      case JSONL -> JSON;
      case LINES -> LINES;
    };
  }

  /** A setting that is not listed is honoured by every kind. */
  private static List<Rule> rules(ReadSettings read) {
    var usual = new ReadSettings();
    return List.of(
        new Rule(Setting.FORMAT, read.format != null, CHARACTERS),
        new Rule(Setting.DELIMITER, read.delimiter != null, DELIMITED),
        new Rule(Setting.QUOTE, read.quote != null, DELIMITED),
        new Rule(Setting.WIDTHS, !read.widths.isEmpty(), Set.of(CSV)),
        new Rule(Setting.ESCAPE, read.escape != null, Set.of(CSV)),
        new Rule(Setting.SHEET, read.sheet != null, Set.of(WORKBOOK)),
        new Rule(Setting.RECORDS, read.records != null, Set.of(JSON)),
        // Typed values take an order, but have no use for a pattern or an epoch.
        new Rule(
            Setting.DATE_FORMAT,
            true,
            read.dateFormat == null ? EnumSet.allOf(InputKind.class) : ROWS),
        new Rule(Setting.HEADER, Boolean.TRUE.equals(read.header), Set.of(CSV, TEXT, WORKBOOK)),
        new Rule(Setting.NO_HEADER, Boolean.FALSE.equals(read.header), ROWS),
        new Rule(Setting.SKIP_LINES, read.skipLines > 0, ROWS),
        new Rule(Setting.SKIP_LAST, read.skipLast != null && read.skipLast > 0, ROWS),
        new Rule(Setting.STRIP_NUL, read.stripNul, CHARACTERS),
        new Rule(Setting.NULLS, !read.nulls.isEmpty(), Set.of(CSV, TEXT, JSON, WORKBOOK)),
        new Rule(Setting.ENCODING, read.encoding != null, CHARACTERS),
        new Rule(Setting.DECIMAL, read.decimal != null, ROWS),
        new Rule(Setting.STRICT, read.strict, FILES),
        new Rule(Setting.MAX_RECORD_BYTES, read.maxRecordBytes != usual.maxRecordBytes, ROWS));
  }

  /** Says whether an input of this kind honours the setting. */
  public boolean takes(Setting setting) {
    return rules(new ReadSettings()).stream()
        .allMatch(rule -> rule.setting() != setting || rule.honouredBy().contains(this));
  }

  /** Returns the refusal of the first setting that would have no effect on this input. */
  public Optional<Message> refusal(String name, ReadSettings read) {
    return refusal(name, read, Set.of());
  }

  /** As above, but allows a setting that one of the load's other inputs honours. */
  public Optional<Message> refusal(String name, ReadSettings read, Collection<InputKind> others) {
    for (Rule rule : rules(read)) {
      if (rule.given()
          && !rule.honouredBy().contains(this)
          && others.stream().noneMatch(rule.honouredBy()::contains)) {
        return Optional.of(refusal(name, rule.setting()));
      }
    }
    return Optional.empty();
  }

  public Message refusal(String name, Setting setting) {
    return Message.of("%s is %s, to which %s does not apply.", name, description, setting);
  }
}
