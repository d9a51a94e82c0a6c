package dev.sluice.examples;

import dev.sluice.TableWriter;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BufferedDataSink;
import java.time.Instant;
import javax.sql.DataSource;

/** Writes Java records with binary COPY, all or nothing. */
public final class WriteRecords {
  /** Its components name the columns: sensor_id, taken_at and celsius. */
  public record Reading(int sensorId, Instant takenAt, double celsius) {}

  private WriteRecords() {}

  public static void write(DataSource dataSource, Iterable<Reading> readings)
      throws InterruptedException {
    var writer =
        TableWriter.of(dataSource, "readings", RowMapping.of(Reading.class)).allOrNothing();
    try (var sink =
        BufferedDataSink.transactional(writer).batchSize(10_000).queueLimit(4).workers(2).build()) {
      for (Reading reading : readings) {
        sink.push(reading);
      }
      sink.commit();
    }
  }
}
