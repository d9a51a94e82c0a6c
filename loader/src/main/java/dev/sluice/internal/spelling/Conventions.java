package dev.sluice.internal.spelling;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Fault;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.input.ReadSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The decimal mark and date order of each field of one input. A flag comes first, then the column's
 * evidence, the file's, and the database's DateStyle. The input is read ahead only when a value
 * needs a convention that the opening sample left open.
 */
public final class Conventions {
  public static final int OPEN = 0;

  /** A field that holds numbers or dates. */
  public record Watched(int field, String column, boolean dates) {}

  /**
   * What does not come from the input.
   *
   * @param dateOrder the order that the database, role or environment sets, if any
   */
  public record Context(@Nullable String dateOrder, Consumer<String> notices) {}

  private static final class State {
    final Watched watched;
    final Evidence evidence;
    volatile int convention;
    volatile int proved;

    State(Watched watched) {
      this.watched = watched;
      this.evidence = new Evidence(watched.dates() ? new DateSpelling() : new NumberSpelling());
    }
  }

  private final Document document;
  private final Supplier<Splitter> splitters;
  private final Context context;
  private final Map<Integer, State> states = new LinkedHashMap<>();

  /** Gives every convention that the load's inputs have proved for a column. */
  private final ToIntFunction<String> otherInputs;

  private boolean readAll;

  public Conventions(
      Document document,
      Supplier<Splitter> splitters,
      List<Watched> watched,
      Context context,
      ToIntFunction<String> otherInputs) {
    this.otherInputs = otherInputs;
    this.document = document;
    this.splitters = splitters;
    this.context = context;
    ReadSettings settings = document.settings();
    for (Watched field : watched) {
      var state = new State(field);
      if (field.dates() && settings.dateOrder != null) {
        state.convention = DateSpelling.conventionOf(settings.dateOrder);
      } else if (!field.dates() && settings.decimal != null) {
        state.convention = settings.decimal == '.' ? NumberSpelling.POINT : NumberSpelling.COMMA;
      }
      states.put(field.field(), state);
    }
  }

  /** Returns the field's convention, or {@link #OPEN}. */
  public int of(int field) {
    return requireNonNull(states.get(field)).convention;
  }

  boolean serverKnowsDateOrder() {
    return document.settings().dateOrder != null || context.dateOrder() != null;
  }

  /**
   * Returns the convention that this input's own values have proved for a column, or {@link #OPEN}.
   */
  public int provedFor(String column) {
    return states.values().stream()
        .filter(state -> state.watched.column().equals(column))
        .mapToInt(state -> state.proved)
        .findFirst()
        .orElse(OPEN);
  }

  /** Settles each field that the block's own values settle. */
  public synchronized void observe(Block block) {
    State[] open =
        states.values().stream().filter(state -> state.convention == OPEN).toArray(State[]::new);
    Splitter splitter = splitters.get();
    var fields = new Fields();
    int width = document.dialect().width();
    for (int record = 0; open.length > 0 && record < block.count(); record++) {
      try {
        if (!splitter.split(block.bytes(), block.start(record), block.end(record), fields)
            || (width > 0 && fields.count() != width)) {
          continue;
        }
      } catch (Fault e) {
        continue;
      }
      for (State state : open) {
        int field = state.watched.field();
        if ((fields.kind(field) & (Fields.NO_VALUE | Fields.NUMBER)) == 0) {
          state.evidence.observe(fields.bytes(field), fields.start(field), fields.end(field));
        }
      }
    }
    for (State state : open) {
      int best = state.evidence.best();
      if (Integer.bitCount(best) == 1) {
        state.proved = best;
        adopt(state, best);
      } else if (!state.watched.dates() && state.evidence.conflicts()) {
        adopt(state, NumberSpelling.POINT);
      }
    }
  }

  /** Says whether a value seen so far has several meanings, which only more input could settle. */
  public synchronized boolean needsMoreInput() {
    return states.values().stream()
        .anyMatch(
            state ->
                state.convention == OPEN
                    && state.evidence.sawDoubt()
                    && (state.watched.dates()
                        ? context.dateOrder() == null
                        : ofOthers(state) == OPEN));
  }

  /**
   * Returns the convention for a value that has these readings, or {@link #OPEN} if nothing says.
   *
   * @param current the block that holds the value, which is all that a stream can offer
   * @param ownSpelling whether the value is a number as PostgreSQL writes it
   */
  public synchronized int settle(int field, int readings, boolean ownSpelling, Block current) {
    State state = requireNonNull(states.get(field));
    if (state.convention == OPEN && ownSpelling && ofOthers(state) == NumberSpelling.POINT) {
      adopt(state, NumberSpelling.POINT);
    }
    if (state.convention == OPEN && !document.isRereadable()) {
      observe(current);
    } else if (state.convention == OPEN && !readAll) {
      document.forEachBlock(
          block -> {
            observe(block);
            return state.convention == OPEN;
          });
      readAll = state.convention == OPEN;
    }
    if (state.convention == OPEN) {
      int possible = state.evidence.best() & readings;
      int fallback = ofOthers(state) & possible;
      int elsewhere = fallback == OPEN ? otherInputs.applyAsInt(state.watched.column()) : OPEN;
      if (Integer.bitCount(elsewhere) > 1) {
        return OPEN;
      }
      fallback |= elsewhere & possible;
      if (fallback == OPEN && state.watched.dates() && context.dateOrder() != null) {
        fallback = DateSpelling.conventionOf(context.dateOrder()) & possible;
      } else if (fallback == OPEN && ownSpelling) {
        fallback = NumberSpelling.POINT;
      }
      adopt(state, fallback);
    }
    return state.convention;
  }

  /** Returns the convention on which the evidence of the file's other columns agrees. */
  private int ofOthers(State state) {
    int agreed = 0;
    for (State other : states.values()) {
      int best = other.evidence.best();
      if (other.watched.dates() == state.watched.dates() && Integer.bitCount(best) == 1) {
        agreed |= best;
      }
    }
    return Integer.bitCount(agreed) == 1 ? agreed : OPEN;
  }

  private void adopt(State state, int convention) {
    state.convention = convention;
    if (convention != OPEN && (state.watched.dates() || convention == NumberSpelling.COMMA)) {
      String kind = state.watched.dates() ? "dates" : "numbers";
      context
          .notices()
          .accept(
              "%s: reading %s with %s."
                  .formatted(
                      document.name(), kind, state.evidence.spelling().describe(convention)));
    }
  }
}
