package dev.sluice;

import static dev.sluice.Spellings.oneOf;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Method;
import dev.sluice.report.LoadReport;
import dev.sluice.rows.RowMapping;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs a server with pgvector and PostGIS in SLUICE_TEST_DB. */
@Tag("extensions")
class ExtensionTypesTest extends DifferentialFixture {
  private static final List<String> ODD_VECTORS =
      List.of(
          "[]",
          "[1]",
          "[1,2,3,4]",
          "[1,2,3,]",
          "[1,,3]",
          " [1,2,3]",
          "[1 ,2,3]",
          "[NaN,1,1]",
          "[inf,1,1]",
          "[1e39,1,1]",
          "[1e-46,1e-40,1]",
          "[65519.99,65504,1]",
          "[65520,1,1]",
          "[0x10,1,1]",
          "{1,2,3}",
          "[1.,.5,+1]",
          "[1,2,3]]");

  private static final List<String> SHAPES =
      List.of(
          "POINT(1 2)",
          "POINT ZM(1 2 3 4)",
          "POINT EMPTY",
          "LINESTRING M(0 0 5,1 1 6)",
          "LINESTRING EMPTY",
          "POLYGON Z((0 0 1,4 0 1,4 4 1,0 0 2),(1 1 0,2 1 0,2 2 0,1 1 0))",
          "MULTIPOLYGON(((0 0,4 0,4 4,0 0)),EMPTY)",
          "GEOMETRYCOLLECTION(MULTIPOINT(1 2,200 100),MULTILINESTRING((0 0,1 1)))");

  private static final String ZERO = "0".repeat(16);
  private static final String ONE = "000000000000F03F";
  private static final String POINT = "0101000000" + ONE + ZERO;
  private static final String OPEN_RING = "01030000000100000004000000" + ZERO.repeat(7) + ONE;

  private static final List<String> ODD_SHAPES =
      List.of(
          OPEN_RING,
          "01030000000100000003000000" + ZERO.repeat(6),
          "010200000001000000" + ONE + ONE,
          "01030000000100000000000000",
          "010400000001000000010200000000000000",
          "0101000020E6100000" + ONE + ZERO,
          "0101000020110F0000" + ONE + ZERO,
          "0101000020FFFFFFFF" + ONE + ZERO,
          POINT,
          POINT + "00",
          "SRID=4326;" + POINT,
          "\\x" + POINT,
          "POINT(1 2)");

  @Test
  void vectorsAreStoredAsTheServerWould() throws Exception {
    db.execute("CREATE EXTENSION vector; CREATE DOMAIN triple AS vector(3)");
    for (String type : List.of("vector", "halfvec(3)", "triple")) {
      assertStoresWhatTheServerWould(new Spellings(type, ExtensionTypesTest::vector, ODD_VECTORS));
    }
    assertStoresWhatTheServerWould(
        new Spellings(
            "vector(3)[]", random -> "{\"" + vector(random) + "\",NULL}", List.of("{[1]}")));
    for (String type : List.of("vector", "halfvec")) {
      assertAcceptsOnlyWhatTheServerReadsAlike(
          new Spellings(type, ExtensionTypesTest::vector, List.of()), "vector." + type + "_recv");
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Embedded(
      int id, float[] floats, double[] doubles, List<Float> list, List<Integer> whole) {}

  @Test
  void javaNumbersBecomeVectorsAsTheirSpellingsWould() {
    db.execute(
        """
        CREATE SCHEMA other; CREATE EXTENSION vector SCHEMA other;
        CREATE TABLE t (id int, floats other.vector(2), doubles other.vector, list other.halfvec, whole other.vector)
        """);
    double halfway = 1 + 0x1p-24;
    List<Embedded> records =
        List.of(
            new Embedded(
                1,
                new float[] {0.1f, -1e-7f},
                new double[] {0.1, halfway},
                List.of(0.1f),
                List.of(1, 2)),
            new Embedded(
                2, new float[] {0, -0f}, new double[] {1e-50}, List.of(1e-6f), List.of(3)));
    for (Method method : Method.values()) {
      db.execute("TRUNCATE t");
      LoadReport report =
          Loader.using(db.dataSource())
              .from(Source.of(records, RowMapping.of(Embedded.class)))
              .into(T)
              .method(method)
              .run();
      assertThat(report.traffic().textBatches()).isZero();
      assertThat(db.rows("TABLE t ORDER BY id"))
          .containsExactly(
              "1|[0.1,-1e-07]|[0.1,1.0000001]|[0.099975586]|[1,2]",
              "2|[0,-0]|[0]|[1.013279e-06]|[3]");
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Place(int id, byte[] shape, List<byte[]> shapes) {}

  @Test
  void shapesAreStoredAsTheServerWould() throws Exception {
    db.execute("CREATE EXTENSION postgis");
    List<String> written = new ArrayList<>();
    for (String shape : SHAPES) {
      written.addAll(
          db.rows(
              """
              SELECT encode(wkb, 'hex') FROM ST_GeomFromText('%s', 4326) g, unnest(ARRAY['NDR', 'XDR']) bytes,
                unnest(ARRAY[ST_AsEWKB(g, bytes), ST_AsBinary(g, bytes)]) wkb
              """
                  .formatted(shape)));
    }
    Function<Random, String> any = oneOf(written.toArray(String[]::new));
    Function<Random, String> points = oneOf(written.subList(0, 4).toArray(String[]::new));
    for (Spellings spellings :
        List.of(
            new Spellings("geometry", any, ODD_SHAPES),
            new Spellings("geography", any, ODD_SHAPES),
            new Spellings("geometry(Point,4326)", points, ODD_SHAPES),
            new Spellings("geography(Point)", points, ODD_SHAPES),
            new Spellings(
                "geometry[]",
                random -> "{" + any.apply(random) + ":" + any.apply(random) + "}",
                List.of("{" + POINT + "," + POINT + "}")))) {
      assertStoresWhatTheServerWould(spellings);
    }

    db.execute("DROP TABLE t; CREATE TABLE t (id int, shape geometry, shapes geometry[])");
    List<Place> places =
        Stream.of(POINT, OPEN_RING)
            .map(HexFormat.of()::parseHex)
            .map(wkb -> new Place(wkb.length, wkb, List.of(wkb, wkb)))
            .toList();
    Loader.using(db.dataSource())
        .from(Source.of(places, RowMapping.of(Place.class)))
        .into(T)
        .batchSize(1)
        .run();
    assertThat(db.rows("SELECT shape, shapes[2] FROM t ORDER BY id"))
        .containsExactly(POINT + "|" + POINT, OPEN_RING + "|" + OPEN_RING);
  }

  private static String vector(Random random) {
    return Stream.generate(() -> element(random))
        .limit(3)
        .collect(joining(oneOf(",", ", ").apply(random), "[", "]"));
  }

  private static String element(Random random) {
    float value = (float) (random.nextGaussian() * Math.pow(10, -random.nextInt(7)));
    var halfway = new BigDecimal(((double) value + Math.nextUp(value)) / 2);
    return switch (random.nextInt(5)) {
      case 0 -> Float.toString(value);
      case 1 -> Double.toString(value);
      case 2 -> Spellings.decimal(random, 2, 20);
      // Where rounding twice would show: on, or just short of, the middle between two reals.
      case 3 -> halfway.toPlainString();
      default -> halfway.round(new MathContext(random.nextInt(14, 20))).toPlainString();
    };
  }
}
