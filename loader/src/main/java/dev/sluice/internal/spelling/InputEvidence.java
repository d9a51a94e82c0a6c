package dev.sluice.internal.spelling;

import static dev.sluice.internal.spelling.Conventions.OPEN;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.RecordCursor;
import dev.sluice.internal.format.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one input shows of its fields' conventions. It takes the records in their order, one by one,
 * and closes a field at a place that the records alone decide. So the findings are the same whoever
 * asks first, and however the input was cut into blocks.
 *
 * <p>It reads only as far as it is asked to. A stream's finished blocks are gone by then, but held
 * nothing of use: a worker that meets a value which bears on an open field asks before it goes on.
 */
final class InputEvidence {
  /**
   * What was known of a field when it was closed.
   *
   * @param convention what this input decides, or {@link Conventions#OPEN}
   * @param proved what the field's own values decide
   * @param possible the conventions that its values leave
   * @param plain whether the first ambiguous value is a number as PostgreSQL writes it
   * @param cutShort whether later records, which could not be waited for, might have decided
   */
  record Finding(int convention, int proved, int possible, boolean plain, boolean cutShort) {}

  private final Document document;
  private final Supplier<Splitter> splitters;
  private final ReadAhead readAhead;
  private final List<Evidence> all;
  private final List<Evidence> open;
  private final Map<Integer, Finding> findings = new ConcurrentHashMap<>();
  private final Object reading = new Object();

  /** The records before this offset have been counted. */
  private volatile long counted;

  InputEvidence(
      Document document,
      Supplier<Splitter> splitters,
      List<Conventions.Watched> fields,
      ReadAhead readAhead) {
    this.document = document;
    this.splitters = splitters;
    this.readAhead = readAhead;
    all = fields.stream().map(Evidence::new).toList();
    open = new ArrayList<>(all);
  }

  /** Returns the field's finding, or null while it is open. */
  @Nullable Finding peek(int field) {
    return findings.get(field);
  }

  /** Returns the field's finding, and reads ahead for it if need be. */
  Finding find(int field) {
    readUntil(() -> findings.containsKey(field));
    return requireNonNull(findings.get(field));
  }

  /** Counts every record up to the one at this offset. */
  void readThrough(long offset) {
    readUntil(() -> counted > offset);
  }

  private void readUntil(BooleanSupplier done) {
    synchronized (reading) {
      if (!done.getAsBoolean()) {
        document.forEachBlock(block -> count(block, false) && !done.getAsBoolean());
      }
      if (!done.getAsBoolean()) {
        closeAll();
      }
    }
  }

  /** How much of such a stream is in the opening sample is a matter of timing. */
  private boolean isLive() {
    return readAhead != ReadAhead.SPOOLING && document.isStream();
  }

  /** In the opening sample the majority decides, so that a stray first value is the bad one. */
  void countSample(Block sample) {
    count(sample, !isLive());
  }

  /** Counts the next records, and says whether any field is still open. */
  synchronized boolean count(Block block, boolean asOne) {
    if (open.isEmpty() || block.endOffset() <= counted) {
      return !open.isEmpty();
    }
    var records = new RecordCursor(splitters.get(), document.dialect().width());
    for (records.open(block); !open.isEmpty() && records.nextWellFormed(); ) {
      long offset = block.offset(records.index());
      if (offset >= counted) {
        count(records.fields(), offset, asOne);
      }
    }
    closeDecided();
    closeOverdue(block.endOffset());
    counted = block.endOffset();
    return !open.isEmpty();
  }

  private void count(Fields fields, long offset, boolean asOne) {
    if (!asOne) {
      closeOverdue(offset);
    }
    for (Evidence field : open) {
      field.observe(fields, offset);
    }
    if (!asOne) {
      closeDecided();
    }
  }

  private void closeDecided() {
    for (int index = open.size() - 1; index >= 0; index--) {
      Evidence field = open.get(index);
      if (field.firstOffset() < 0) {
        continue;
      }
      if (field.proved() != OPEN) {
        close(open.remove(index), field.proved(), false);
      } else if ((!field.watched().dates() && field.conflicts())
          || (field.firstIsPlain() && ofOthers(field) == NumberSpelling.POINT)) {
        close(open.remove(index), NumberSpelling.POINT, false);
      }
    }
  }

  /** Closes the fields of a stream that may not wait for the record at this offset. */
  private void closeOverdue(long offset) {
    if (document.isRereadable() && !isLive()) {
      return;
    }
    for (int index = open.size() - 1; index >= 0; index--) {
      Evidence field = open.get(index);
      if (field.firstOffset() >= 0 && offset - field.firstOffset() > readAhead.bytes) {
        close(open.remove(index), ofOthers(field) & field.possible(), true);
      }
    }
  }

  private synchronized void closeAll() {
    open.forEach(field -> close(field, ofOthers(field) & field.possible(), false));
    open.clear();
  }

  private void close(Evidence field, int convention, boolean cutShort) {
    findings.put(
        field.watched().field(),
        new Finding(convention, field.proved(), field.possible(), field.firstIsPlain(), cutShort));
  }

  /** Returns the convention on which the other columns of the same kind agree. */
  private int ofOthers(Evidence field) {
    int agreed = 0;
    for (Evidence other : all) {
      agreed |= other.watched().isSpelledLike(field.watched()) ? other.proved() : 0;
    }
    return Integer.bitCount(agreed) == 1 ? agreed : OPEN;
  }

  /** Says whether a value so far has several meanings, which only more input could settle. */
  synchronized boolean hasDoubt(boolean dateOrderIsSet) {
    return open.stream()
        .filter(field -> field.firstOffset() >= 0)
        .anyMatch(field -> field.watched().dates() ? !dateOrderIsSet : ofOthers(field) == OPEN);
  }
}
