package dev.sluice.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TypesTest extends ClusterTest {
  /** A value in Spark's SQL, its column's type, and the server's text for it. */
  private static final String WITH_ENCODERS =
      """
      true | boolean | t
      -128Y | smallint | -128
      -32768S | real | -32768
      2147483647 | double precision | 2147483647
      -9223372036854775808L | bigint | -9223372036854775808
      12L | numeric(5,2) | 12.00
      0.1F | real | 0.1
      0.1F | double precision | 0.10000000149011612
      double('NaN') | double precision | NaN
      -1.7976931348623157E308D | double precision | -1.7976931348623157e+308
      -12.34BD | numeric(10,2) | -12.34
      42BD | integer | 42
      2.0D | integer | 2
      0.1D | numeric | 0.1
      0.000000001BD | numeric | 0.000000001
      1234567890123456789012345678.0123456789BD | numeric(38,10) | 1234567890123456789012345678.0123456789
      'é😀\\\\N' | text | é😀\\N
      'éé' | varchar(2) | éé
      'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | uuid | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      '{"a":1}' | jsonb | {"a": 1}
      X'00ff' | bytea | \\x00ff
      DATE'1582-10-10' | date | 1582-10-10
      TIMESTAMP'2024-07-01 12:00:00.123456' | timestamptz | 2024-07-01 16:00:00.123456+00
      TIMESTAMP_NTZ'2024-03-10 02:30:00.000001' | timestamp | 2024-03-10 02:30:00.000001
      NULL | integer | ∅
      array(1, NULL) | integer[] | {1,NULL}
      array(0.1F) | float8[] | {0.10000000149011612}
      array('a,"b', 'NULL', '') | text[] | {"a,\\"b","NULL",""}
      array(X'01') | bytea[] | {"\\\\x01"}
      array(1.50BD) | numeric[] | {1.50}
      array(TIMESTAMP'1969-12-31 23:59:59.999999Z') | timestamptz[] | {"1969-12-31 23:59:59.999999+00"}
      array(named_struct('a', 1)) | jsonb[] | {"{\\"a\\": 1}"}
      array(array(1), array(2, NULL)) | jsonb | [[1], [2, null]]
      map(1, 0.10BD, 2, NULL) | jsonb | {"1": 0.10, "2": null}
      named_struct('b', X'ff', 'd', double('NaN'), 's', '😀"') | jsonb | {"b": "/w==", "d": "NaN", "s": "😀\\""}
      named_struct('t', TIMESTAMP'2024-01-01 00:00:00.000001Z') | json | {"t":"2024-01-01T00:00:00.000001Z"}
      """;

  private static final String WITHOUT_ENCODERS =
      """
      INTERVAL '-1 02:03:04.000005' DAY TO SECOND | interval | -26:03:04.000005
      INTERVAL '1-2' YEAR TO MONTH | interval | 1 year 2 mons
      '10.0.0.1' | inet | 10.0.0.1
      """;

  @Test
  void valuesArriveUnchangedInBinary() {
    assertStored(WITH_ENCODERS);
  }

  @Test
  void valuesArriveUnchangedWhenOneColumnMakesTheBatchText() {
    assertStored(WITH_ENCODERS + WITHOUT_ENCODERS);
  }

  /** Writes one row with every value, and one with every NULL. */
  private void assertStored(String table) {
    List<String[]> cases = table.lines().map(line -> line.split(" \\| ", -1)).toList();
    db.execute(
        "CREATE TABLE t (id int, " + each(cases, ",", i -> "c" + i + " " + cases.get(i)[1]) + ")");

    String values = each(cases, ",", i -> "if(id = 0, " + cases.get(i)[0] + ", NULL) AS c" + i);
    writer("SELECT id, " + values + " FROM range(0, 2, 1, 1)").save();

    assertThat(db.rows("TABLE t ORDER BY id"))
        .containsExactly(
            "0|" + each(cases, "|", i -> cases.get(i)[2]), "1|" + each(cases, "|", i -> "∅"));
  }

  private static String each(List<?> cases, String separator, IntFunction<String> text) {
    return IntStream.range(0, cases.size()).mapToObj(text).collect(joining(separator));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1 | text
          '1.234' | numeric(10,2)
          '2024-01-01 10:00+02' | timestamp
          TIMESTAMP'2024-01-01' | timestamp
          TIMESTAMP'2024-01-01' | date
          TIMESTAMP_NTZ'2024-01-01' | timestamptz
          array(array(1)) | integer[]
          named_struct('a', 1) | text
          named_struct('a', 1, 'a', 2) | jsonb
          map(array(1), 1) | jsonb
          """)
  void aColumnThatWouldChangeValuesIsRefused(String value, String type) {
    db.execute("CREATE TABLE t (c " + type + ")");

    assertThatThrownBy(writer("SELECT " + value + " AS c")::save)
        .hasMessageContainingAll("The column c is", "would not keep");
  }

  @Test
  void aMismatchFailsBeforeAnyTaskEvenOfAShuffle() throws Exception {
    db.execute("CREATE TABLE t (id date)");
    var shuffled = spark.range(10).repartition(2);
    spark.sparkContext().setJobGroup("mismatch", "", false);
    try {
      assertThatThrownBy(writer(shuffled)::save).hasMessageContaining("The column id is date");
      assertThatThrownBy(writer(shuffled.toDF("other"))::save).hasMessageContaining("no column");
      assertThatThrownBy(writer(shuffled).option("table", "absent")::save)
          .hasMessageContaining("does not exist");
    } finally {
      spark.sparkContext().clearJobGroup();
    }

    spark.sparkContext().listenerBus().waitUntilEmpty();
    assertThat(spark.sparkContext().statusTracker().getJobIdsForGroup("mismatch")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          40000 | smallint | row 1 of partition 0
          'ab ' | varchar(2) | is too long for
          1.5D | integer | 1.5 would be changed
          16777217 | real | would be changed
          1 | numeric(5,-2) | would be changed
          1.234BD | numeric(10,2) | would be changed
          TIMESTAMP'2024-01-01 00:00:00.0001' | timestamptz(3) | would be changed
          INTERVAL '1' SECOND | interval day | would be changed
          array(1.5D) | integer[] | would be changed
          array(string(X'ff')) | text[] | not valid UTF-8
          """)
  void aValueThatDoesNotFitFailsTheJob(String value, String type, String message) {
    db.execute("CREATE TABLE t (c " + type + ")");

    assertThatThrownBy(writer("SELECT " + value + " AS c")::save).hasStackTraceContaining(message);

    assertThat(db.rows("TABLE t")).isEmpty();
  }
}
