package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.spelling.InputEvidence.Finding;
import dev.sluice.internal.value.PgType;
import dev.sluice.options.Wording;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The decimal mark and date order of each field of one input. A flag comes first, then the input's
 * evidence, that of the load's other inputs, and the database's DateStyle. None of these depends on
 * which value a worker asks about first.
 */
public final class Conventions {
  public static final int OPEN = 0;

  /** What a field's column holds. */
  public enum Kind {
    INTEGERS,
    FRACTIONS,
    DATES
  }

  /**
   * A field that holds numbers or dates.
   *
   * @param inFolder whether it is in a folder's name, and so says nothing of the file's fields
   */
  public record Watched(int field, String column, Kind kind, boolean inFolder) {
    boolean isSpelledLike(Watched other) {
      return dates() == other.dates() && inFolder == other.inFolder;
    }

    boolean dates() {
      return kind == Kind.DATES;
    }

    Spelling newSpelling() {
      return dates() ? new DateSpelling() : new NumberSpelling();
    }
  }

  /**
   * What does not come from the input.
   *
   * @param dateOrder the order that the database, role or environment sets, if any
   */
  public record Context(@Nullable String dateOrder, Consumer<String> notices, Wording wording) {}

  private final Document document;
  private final Context context;
  private final ReadAhead readAhead;
  private final List<Watched> unflagged;
  private final InputEvidence evidence;
  private final Map<Integer, Integer> settled = new ConcurrentHashMap<>();
  private final Set<String> noted = ConcurrentHashMap.newKeySet();

  /** Gives every convention that the load's other inputs prove for a column. */
  private final ToIntFunction<String> otherInputs;

  public Conventions(
      Document document,
      Supplier<Splitter> splitters,
      List<Watched> watched,
      Context context,
      ReadAhead readAhead,
      ToIntFunction<String> otherInputs) {
    this.document = document;
    this.context = context;
    this.readAhead = readAhead;
    this.otherInputs = otherInputs;
    ReadSettings settings = document.settings();
    for (Watched field : watched) {
      if (field.dates() && settings.dateOrder != null) {
        settled.put(field.field(), DateSpelling.conventionOf(settings.dateOrder));
      } else if (!field.dates() && settings.decimal != null) {
        settled.put(
            field.field(), settings.decimal == '.' ? NumberSpelling.POINT : NumberSpelling.COMMA);
      }
    }
    unflagged = watched.stream().filter(field -> of(field) == OPEN).toList();
    evidence = new InputEvidence(document, splitters, unflagged, readAhead);
  }

  /** Settles what the opening sample settles, and prepares a stream for the rest. */
  public void begin(Block sample) {
    evidence.countSample(sample);
    if (readAhead == ReadAhead.SPOOLING && evidence.hasDoubt(context.dateOrder() != null)) {
      document.makeRereadable();
    }
    document.onPassingOver(block -> evidence.count(block, false));
    for (Watched field : unflagged) {
      Finding finding = evidence.peek(field.field());
      if (finding != null) {
        adopt(field, finding.convention());
      }
    }
  }

  /** Returns the field's convention, or {@link #OPEN} if no value has needed one yet. */
  int of(Watched field) {
    return settled.getOrDefault(field.field(), OPEN);
  }

  /** Says whether the field is known by now to have decimal commas. */
  public boolean hasDecimalComma(@Nullable Watched field) {
    return field != null && !field.dates() && of(field) == NumberSpelling.COMMA;
  }

  /** Returns the order that a flag or the database sets for the server, if any. */
  @Nullable String serverDateOrder() {
    String flagged = document.settings().dateOrder;
    return flagged != null ? flagged : context.dateOrder();
  }

  DateRules newDateRules(String column, PgType type) {
    return new DateRules(
        document.settings(),
        column,
        type,
        note -> {
          if (noted.add(column)) {
            context
                .notices()
                .accept(Message.of("%s: %s", document.name(), note).in(context.wording()));
          }
        });
  }

  /** Returns the convention that this input's own values prove for a column, or {@link #OPEN}. */
  public int provedFor(String column) {
    return unflagged.stream()
        .filter(field -> field.column().equals(column))
        .mapToInt(field -> evidence.find(field.field()).proved())
        .findFirst()
        .orElse(OPEN);
  }

  /** Returns the field's convention, or {@link #OPEN} if nothing says. */
  int settle(Watched field) {
    if (of(field) == OPEN) {
      Finding finding = evidence.find(field.field());
      adopt(field, finding.convention() != OPEN ? finding.convention() : fallback(field, finding));
    }
    return of(field);
  }

  private int fallback(Watched field, Finding finding) {
    int elsewhere = otherInputs.applyAsInt(field.column());
    if (Integer.bitCount(elsewhere) > 1) {
      return OPEN;
    } else if ((elsewhere & finding.possible()) != OPEN) {
      return elsewhere;
    } else if (field.dates() && context.dateOrder() != null) {
      return DateSpelling.conventionOf(context.dateOrder()) & finding.possible();
    }
    return finding.plain() ? NumberSpelling.POINT : OPEN;
  }

  /** Says whether the field was settled without waiting for its stream's later values. */
  boolean wasCutShort(Watched field) {
    Finding finding = evidence.peek(field.field());
    return finding != null && finding.cutShort();
  }

  /** Says whether a field's values still count as evidence. */
  boolean isCounting(Watched field) {
    return of(field) == OPEN && evidence.peek(field.field()) == null;
  }

  void countThrough(Block block, int record) {
    evidence.readThrough(block.offset(record));
  }

  private void adopt(Watched field, int convention) {
    boolean news = convention != OPEN && settled.putIfAbsent(field.field(), convention) == null;
    if (news && (field.dates() || convention == NumberSpelling.COMMA)) {
      String kind = field.dates() ? "dates" : "numbers";
      context
          .notices()
          .accept(
              "%s: reading %s with %s."
                  .formatted(document.name(), kind, field.newSpelling().describe(convention)));
    }
  }
}
