package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Method;
import dev.sluice.report.Reject;
import dev.sluice.rows.RowMapping;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A typed value is stored unchanged, or is a bad row. */
class FidelityTest extends LoadFixture {
  private static final String BAD = "a bad row";
  private static final Instant NOON = Instant.parse("2024-01-01T12:00:00Z");

  private record Case(String type, Object value, String stored) {}

  private static final List<Case> CASES =
      List.of(
          new Case("int", 2.0, "2"),
          new Case("int", 2.5, BAD),
          new Case("int", 2.5f, BAD),
          new Case("int", Double.NaN, BAD),
          new Case("int", 3e9, BAD),
          new Case("bigint", 1e18, "1000000000000000000"),
          new Case("bigint", 0x1p63, BAD),
          new Case("int", new BigDecimal("20.00"), "20"),
          new Case("int", new BigDecimal("2E+1"), "20"),
          new Case("int", new BigDecimal("1E+999999999"), BAD),
          new Case("numeric(5,2)", new BigDecimal("1.2300"), "1.23"),
          new Case("numeric(5,2)", new BigDecimal("1.234"), BAD),
          new Case("numeric(5,2)", 0.1, "0.10"),
          new Case("numeric(5,2)", 0.1 + 0.2, BAD),
          new Case("numeric(5,2)", "1.234", "1.23"),
          new Case("numeric(5,-2)", 1200, "1200"),
          new Case("numeric(5,-2)", 1234, BAD),
          new Case("numeric", 1e-7, "0.00000010"),
          new Case("numeric", Double.NaN, "NaN"),
          new Case("cents", 1.234, BAD),
          new Case("real", 0.1, "0.1"),
          new Case("real", (double) 0.1f, "0.1"),
          new Case("real", Math.PI, BAD),
          new Case("real", 1e300, BAD),
          new Case("real", 1e-300, BAD),
          new Case("real", 16_777_216, "1.6777216e+07"),
          new Case("real", 16_777_217, BAD),
          new Case("float8", 0.1f, "0.10000000149011612"),
          new Case("float8", 1L << 60, "1.152921504606847e+18"),
          new Case("float8", (1L << 53) + 1, BAD),
          new Case("float8", new BigDecimal("0.10"), "0.1"),
          new Case("float8", BigInteger.TEN.pow(30).add(BigInteger.ONE), BAD),
          new Case("date", LocalDateTime.of(2024, 1, 1, 0, 0), "2024-01-01"),
          new Case("date", NOON, BAD),
          new Case("date", LocalDateTime.MAX, "infinity"),
          new Case("time", NOON, BAD),
          new Case("time", LocalTime.MAX, "24:00:00"),
          new Case("time(0)", LocalTime.of(1, 2, 3, 5_000_000), BAD),
          new Case("timestamp", LocalDate.of(2024, 1, 1), "2024-01-01 00:00:00"),
          new Case("timestamp", NOON, "2024-01-01 12:00:00"),
          new Case("timestamptz", NOON.plusNanos(1500), "2024-01-01 12:00:00.000002+00"),
          new Case("timestamptz(3)", NOON.plusMillis(1), "2024-01-01 12:00:00.001+00"),
          new Case("timestamptz(3)", NOON.plusNanos(1000), BAD),
          new Case("timestamptz(0)", OffsetDateTime.parse("2024-01-01T12:00:00.5+01:00"), BAD),
          new Case("interval", 5, BAD),
          new Case("interval(0)", Duration.ofMillis(1500), BAD),
          new Case("interval hour", Duration.ofMinutes(120), "02:00:00"),
          new Case("interval hour", Duration.ofMinutes(90), BAD),
          new Case("interval year", Period.ofMonths(24), "2 years"),
          new Case("interval year", Period.ofMonths(25), BAD),
          new Case("varchar(2)", "é ", "é "),
          new Case("varchar(2)", "ab ", BAD),
          new Case("name", "x".repeat(64), BAD),
          new Case("text", "é".getBytes(UTF_8), "é"),
          new Case("text", new byte[] {-1}, BAD),
          new Case("int[]", List.of(1.0, 2.0), "{1,2}"),
          new Case("int[]", new double[][] {{1}, {2}}, "{{1},{2}}"),
          new Case("int[]", new double[][] {{1}, {2.5}}, BAD),
          new Case("numeric(5,2)[]", List.of(1.234), BAD),
          new Case("cents[]", List.of(1.234), BAD),
          new Case("varchar(2)[]", List.of("ab "), BAD));

  /** Each record has one case's value. A tsvector column makes the rows go as text. */
  @ParameterizedTest
  @CsvSource({"COPY, text", "COPY, tsvector", "INSERT, text"})
  void eachValueIsKeptOrSetAside(Method method, String otherType) {
    List<String> names = new ArrayList<>();
    var columns = new StringBuilder("id int, other " + otherType);
    for (Case one : CASES) {
      names.add("c" + names.size());
      columns.append(", ").append(names.getLast()).append(' ').append(one.type());
    }
    db.execute("CREATE DOMAIN cents AS numeric(9,2); CREATE TABLE t (" + columns + ")");
    names.addAll(List.of("id", "other"));
    var mapping =
        new RowMapping<Integer>(
            names,
            (id, row) -> {
              for (int column = 0; column < CASES.size(); column++) {
                row.add(column == id ? CASES.get(id).value() : null);
              }
              row.add(id).addNull();
            });
    List<Reject> rejects = new CopyOnWriteArrayList<>();

    Loader.using(db.dataSource())
        .from(Source.of(IntStream.range(0, CASES.size()).boxed().toList(), mapping))
        .into(Table.named("t"))
        .method(method)
        .maxErrors(CASES.size())
        .onReject(rejects::add)
        .run();

    for (int id = 0; id < CASES.size(); id++) {
      List<String> stored = db.rows("SELECT c" + id + " FROM t WHERE id = " + id);
      assertThat(stored.isEmpty() ? BAD : stored.getFirst())
          .as("%s", CASES.get(id))
          .isEqualTo(CASES.get(id).stored());
    }
    assertThat(rejects)
        .allSatisfy(reject -> assertThat(reject.column()).isEqualTo("c" + (reject.line() - 1)));
  }
}
