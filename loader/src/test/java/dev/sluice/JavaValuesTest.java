package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.options.Method;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BufferedDataSink;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each Java class becomes in a column. It sets the JVM's zone. */
@Isolated
class JavaValuesTest extends LoadFixture {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Item(String name, BigDecimal price, Optional<LocalDate> until, int[] sizes) {}

  private void store(Method method, String types, Object... values) throws InterruptedException {
    String[] each = types.split(", ", -1);
    List<String> names = IntStream.range(0, each.length).mapToObj(index -> "c" + index).toList();
    String[] columns = new String[each.length];
    Arrays.setAll(columns, index -> names.get(index) + " " + each[index]);
    db.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (" + String.join(", ", columns) + ")");
    var mapping = new RowMapping<List<Object>>(names, (list, row) -> list.forEach(row::add));
    var writer = TableWriter.of(db.dataSource(), "t", mapping).method(method).allOrNothing();
    try (var sink = BufferedDataSink.transactional(writer).build()) {
      sink.push(List.of(values));
      sink.commit();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/Berlin", "Pacific/Auckland", "America/St_Johns"})
  @SuppressWarnings("JavaUtilDate")
  void oldDatesKeepTheirClockAndTheirInstant(String zone) throws InterruptedException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      Timestamp early = Timestamp.valueOf("2024-01-01 00:30:00.123456");
      store(
          Method.COPY,
          "timestamp, timestamp, timestamp[], date, time, timestamp, timestamp, timestamptz",
          early,
          Timestamp.valueOf("1500-03-01 10:00:00"),
          List.of(early),
          Date.valueOf("2024-01-01"),
          new Time(Time.valueOf("10:00:00").getTime() + 5),
          new java.util.Date(early.getTime()),
          GregorianCalendar.from(ZonedDateTime.parse("2024-01-01T10:00+09:00[Asia/Tokyo]")),
          Timestamp.from(Instant.parse("2024-10-27T00:30:00Z")));
    } finally {
      TimeZone.setDefault(before);
    }
    assertThat(db.rows("SELECT c0, c1, c2, c3, c4, c5, c6, c7 AT TIME ZONE 'UTC' FROM t"))
        .containsExactly(
            "2024-01-01 00:30:00.123456|1500-03-01 10:00:00|{\"2024-01-01 00:30:00.123456\"}|2024-01-01"
                + "|10:00:00.005|2024-01-01 00:30:00.123|2024-01-01 10:00:00|2024-10-27 00:30:00");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void mapsListsAndRecordsAreJson(Method method) throws Exception {
    var item = new Item("\"é\"\n", new BigDecimal("1.50"), Optional.empty(), new int[] {1, 2});
    store(
        method,
        "jsonb, json, jsonb, jsonb[], jsonb, int[], inet",
        List.of(),
        Map.of(7, List.of(item, Double.NaN, true, Instant.EPOCH)),
        "{\"as\": \"text\"}",
        List.of(Map.of("a", 1), List.of()),
        new float[] {0.1f},
        List.of(OptionalInt.of(1), Optional.empty()),
        InetAddress.getByAddress(new byte[] {10, 0, 0, 1}));
    assertThat(db.rows("SELECT c0, c1, c2, c3[1], c3[2], c4, c5, c6 FROM t"))
        .containsExactly(
            "[]|{\"7\":[{\"name\":\"\\\"é\\\"\\n\",\"price\":1.50,\"until\":null,\"sizes\":[1,2]},\"NaN\",true,"
                + "\"1970-01-01T00:00:00Z\"]}|{\"as\": \"text\"}|{\"a\": 1}|[]|[0.1]|{1,NULL}|10.0.0.1");
  }

  @Test
  void storesWhatTheDriverReturns() throws Exception {
    String query =
        "SELECT 'infinity'::timestamp, '0044-03-15 BC'::date, '[1]'::jsonb, '{a,NULL}'::text[], '1 day'::interval";
    try (Connection connection = db.dataSource().getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      Object[] values = new Object[5];
      for (int index = 0; index < values.length; index++) {
        values[index] = row.getObject(index + 1);
      }
      store(Method.COPY, "timestamp, date, jsonb, text[], interval", values);
    }
    assertThat(rows()).isEqualTo(db.rows(query));
  }

  @Test
  void refusesWhatItCannotSpell() {
    List<Object> endless = new ArrayList<>();
    endless.add(endless);
    refuses("text", new Object(), "c0 holds a java.lang.Object");
    refuses("text[]", List.of(new Object()), "c0 holds a java.lang.Object");
    refuses("jsonb", Map.of("a", new Object()), "c0 holds a java.lang.Object");
    refuses("text", Map.of(), "json or jsonb column");
    refuses("jsonb", Map.of(1, 1, "1", 2), "Duplicate");
    refuses("jsonb", List.of("\ud800"), "surrogate");
    refuses("jsonb", endless, "1,000 deep");
    refuses("int[]", endless, "6 dimensions");
  }

  private void refuses(String type, Object value, String why) {
    assertThatThrownBy(() -> store(Method.COPY, type, value)).hasMessageContaining(why);
    assertThat(rows()).isEmpty();
  }
}
