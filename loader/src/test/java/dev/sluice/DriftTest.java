package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.ExtraFields;
import dev.sluice.options.MissingFields;
import dev.sluice.options.Mode;
import dev.sluice.rows.RowMapping;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriftTest extends LoadFixture {
  private static final Table ADD = T.extraFields(ExtraFields.ADD);
  private static final String COLUMNS =
      "SELECT attname || ' ' || format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum";

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, full_name text DEFAULT 'none')");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,extra\n1,a\n", "{\"id\":1,\"extra\":[]}\n"})
  void leavesOutAnExtraFieldAndNamesIt(String text) {
    loader(text).into(T.extraFields(ExtraFields.IGNORE)).run();

    assertThat(rows()).containsExactly("1|none");
    assertThat(notices)
        .anyMatch(notice -> notice.contains("Leaving out") && notice.contains("extra"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void addsAColumnThatHoldsEveryValue(boolean streamed) {
    String text =
        "id,Full Name,Unit Price\n"
            + lines(1, 30_000, id -> id + ",x," + (id == 30_000 ? "3.50" : "1"));

    parallel(loader(streamed ? stream(text) : text(text)).into(ADD)).run();

    assertThat(db.rows(COLUMNS))
        .containsExactly("id integer", "full_name text", "unit_price numeric");
    assertThat(db.rows("SELECT max(unit_price), count(*) FROM t")).containsExactly("3.50|30000");
  }

  @Test
  void addsAKeyThatComesLate() {
    loader(
            lines(
                1,
                50_000,
                id -> "{\"id\":" + id + (id == 50_000 ? ",\"Seen On\":\"2024-01-02\"}" : "}")))
        .into(ADD)
        .run();

    assertThat(db.rows("SELECT id, seen_on, pg_typeof(seen_on) FROM t WHERE seen_on IS NOT NULL"))
        .containsExactly("50000|2024-01-02|date");
  }

  @Test
  void addsAColumnForARecordsComponent() {
    record Item(int id, String fullName, long unitsSold) {}

    loader(Source.of(List.of(new Item(1, "a", 2)), RowMapping.of(Item.class)))
        .into(ADD.mode(Mode.UPSERT))
        .run();

    assertThat(db.rows(COLUMNS))
        .containsExactly("id integer", "full_name text", "units_sold bigint");
    assertThat(rows()).containsExactly("1|a|2");
  }

  @Test
  void addsNothingIfTheLoadFailsOrIsADryRunOrNeedsNothing() {
    failure(loader("id,extra\n1,a\nx,b\n").into(ADD));
    assertThat(loader("id,extra\n1,a\n").into(ADD).dryRun().ddl().orElseThrow())
        .contains("ADD COLUMN \"extra\" text");
    loader("1,a\n").into(ADD).run();
    loader("{\"id\":2}\n").into(ADD).run();

    assertThat(db.rows(COLUMNS)).hasSize(2);
    assertThat(rows()).containsExactly("1|a", "2|none");
  }

  @Test
  void namesTheColumnsThatGetNullOrStops() {
    db.execute("ALTER TABLE t ADD region text, ADD city text");

    assertThat(failure(loader("id\n1\n").into(T.missingFields(MissingFields.FAIL))))
        .hasMessageContaining("no field for region, city.");
    loader("id\n1\n").run();

    assertThat(notices)
        .filteredOn(notice -> notice.contains("no field for region, city,"))
        .hasSize(1);
    assertThat(rows()).containsExactly("1|none|∅|∅");
  }

  @Test
  void expectedRowsCountEveryRecordThatIsNotBlank() {
    Loader loader = lenient(loader("id,full_name\n1,a\n\nx,b\n3,c\n").into(T.where("id < 3")));

    assertThat(failure(loader.expectRows(4)))
        .hasMessageContainingAll("3 records", "--expect-rows says 4");
    assertThat(rows()).isEmpty();
    assertThat(loader.expectRows(3).run().loaded()).isEqualTo(1);
  }
}
