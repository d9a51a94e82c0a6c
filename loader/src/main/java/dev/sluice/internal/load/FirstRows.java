package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.Symptoms;
import dev.sluice.internal.lane.Lane;
import dev.sluice.internal.source.BatchEncoder;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.write.SavepointBisector;
import dev.sluice.internal.write.ServerErrors;
import dev.sluice.internal.write.ValuePrecheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * When one of an input's first rows stops a load, tries the others, to learn whether the fault is
 * that row's or the whole input's. The transaction is about to be rolled back.
 */
record FirstRows(Attempt attempt, RecordBatch batch, Lane lane) {
  private static final int ROWS = 20;

  boolean include(int record) {
    return batch.sequence() == 0 && batch.size() > 1 && record < ROWS;
  }

  /** {@code byTable} says that the values are sound, and the table refused the row. */
  Optional<Symptoms> compareWith(int record, RecordError fault, boolean byTable) {
    int size = Math.min(batch.size(), ROWS);
    BatchEncoder encoder = attempt.prepared().encoders().take();
    try {
      var values = new ValuePrecheck();
      encoder.encodeLeniently(
          batch, size, doubts -> values.judge(doubts, use -> use.accept(lane.session())), true);
      List<RecordError> faults = new ArrayList<>(List.of(fault));
      encoder
          .faults()
          .forEach((other, error) -> {
            if (other != record) {
              faults.add(error);
            }
          });
      if (byTable) {
        faults.addAll(refusalsAfter(record, encoder.payload()));
      }
      return Optional.of(among(faults, size - encoder.blank()));
    } catch (Failure _) {
      // A later row has a fault that would stop the load in its turn.
      return Optional.empty();
    } catch (DbError e) {
      if (!e.isSurvivable()) {
        throw e;
      }
      return Optional.empty();
    } finally {
      encoder.close();
      attempt.prepared().encoders().give(encoder);
    }
  }

  /** Compares the first of the faults that were found in so many rows with the others. */
  static Symptoms among(List<RecordError> faults, int rows) {
    List<RecordError> alike = faults.stream().filter(faults.getFirst()::isLike).toList();
    return new Symptoms(
        alike.stream().map(RecordError::value).filter(Objects::nonNull).toList(),
        rows,
        alike.size());
  }

  /** The rows before the record are in the table already. */
  private List<RecordError> refusalsAfter(int record, Payload payload) {
    List<RecordError> refusals = new ArrayList<>();
    payload.remove(row -> payload.record(row) <= record);
    SavepointBisector.write(
        lane.session(),
        lane.writerFor(payload),
        payload,
        (_, error) -> refusals.add(ServerErrors.ofRow(error.verdict(), attempt.table())));
    return refusals;
  }
}
