package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.options.Method;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BatchWriter;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.SluiceException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Java objects through the sink. */
class TableWriterTest extends LoadFixture {
  private enum Mood {
    GOOD
  }

  private record Everything(
      int tripId,
      Long big,
      double x,
      float y,
      boolean ok,
      BigDecimal fare,
      String note,
      Mood mood,
      UUID ref,
      LocalDate day,
      LocalDateTime local,
      Instant at,
      List<String> tags,
      Optional<Short> maybe) {}

  private record Id(long id) {}

  @ParameterizedTest
  @EnumSource(Method.class)
  void storesEveryOrdinaryJavaType(Method method) throws InterruptedException {
    db.execute(
        "CREATE TABLE t (trip_id int, big numeric, x float8, y float8, ok bool, fare numeric, note text, mood text, ref uuid,"
            + " day date, local timestamp, at timestamptz, tags text[], maybe text, added text DEFAULT 'kept')");
    var ref = new UUID(1, 2);
    var writer =
        TableWriter.of(db.dataSource(), "t", RowMapping.of(Everything.class))
            .method(method)
            .committingEachBatch();
    try (var sink = BufferedDataSink.builder(writer).batchSize(1).workers(2).build()) {
      sink.push(
          new Everything(
              1,
              Long.MIN_VALUE,
              0.1,
              0.1f,
              true,
              new BigDecimal("-12345.670"),
              "é\t\\",
              Mood.GOOD,
              ref,
              LocalDate.of(2024, 2, 29),
              LocalDateTime.parse("2024-01-01T10:00:00.1234567"),
              Instant.parse("1969-12-31T23:59:59.5Z"),
              Arrays.asList("a \"b\"", null),
              Optional.of((short) 7)));
      sink.push(
          new Everything(
              2,
              null,
              Double.NaN,
              1e-7f,
              false,
              new BigDecimal("1E+3"),
              "",
              null,
              null,
              LocalDate.of(-43, 3, 15),
              LocalDateTime.MAX,
              Instant.MIN,
              List.of(),
              Optional.empty()));
    }
    assertThat(rows())
        .containsExactly(
            "1|-9223372036854775808|0.1|0.10000000149011612|t|-12345.670|é\t\\|GOOD|"
                + ref
                + "|2024-02-29|2024-01-01 10:00:00.123457|1969-12-31 23:59:59.5+00|{\"a \\\"b\\\"\",NULL}|7|kept",
            "2|∅|NaN|1.0000000116860974e-07|f|1000||∅|∅|0044-03-15 BC|infinity|-infinity|{}|∅|kept");
  }

  @Test
  void allOrNothingCommitsOnlyWhenAsked() throws InterruptedException {
    db.execute("CREATE TABLE t (id int)");
    TableWriter<Id> table = TableWriter.of(db.dataSource(), "t", RowMapping.of(Id.class));
    assertThatThrownBy(() -> write(table, 1L << 40))
        .isInstanceOf(SluiceException.class)
        .hasMessageContaining("Id[id=1099511627776]");
    assertThat(rows()).isEmpty();
    write(table, 0);
    assertThat(rows()).hasSize(1001);
  }

  @Test
  void writesInsideTheCallersTransaction() throws Exception {
    try (Connection connection = holding("CREATE TABLE t (id int)")) {
      write(
          TableWriter.of(
              connection,
              "t",
              new RowMapping<Id>(List.of("id"), (id, row) -> row.addLong(id.id()))),
          0);
      connection.commit();
    }
    assertThat(rows()).hasSize(1001);
  }

  @Test
  void followsAColumnThatChangesTypeBetweenBatches() throws Exception {
    db.execute("CREATE TABLE t (id int)");
    BatchWriter<Id> writer =
        TableWriter.of(db.dataSource(), "t", RowMapping.of(Id.class)).committingEachBatch();
    writer.write(List.of(new Id(1)));
    db.execute("ALTER TABLE t ALTER id TYPE real");
    writer.write(List.of(new Id(2)));
    assertThat(rows()).containsExactly("1", "2");
  }

  private static void write(TableWriter<Id> table, long last) throws InterruptedException {
    try (var sink =
        BufferedDataSink.transactional(table.allOrNothing()).batchSize(100).workers(3).build()) {
      for (int id = 1; id <= 1000; id++) {
        sink.push(new Id(id));
      }
      sink.push(new Id(last));
      sink.commit();
    }
  }
}
