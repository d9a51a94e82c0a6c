package dev.sluice.internal.value;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, with any domains resolved to the type beneath.
 *
 * @param receiver the name of its binary input function, which identifies the wire format: a system
 *     function's own, "extension.function" for an extension's type, and else empty
 * @param category its {@code pg_type.typcategory}
 * @param labels an enum's labels
 * @param element an array's element type
 */
public record PgType(
    Names names,
    Oids oids,
    String receiver,
    int modifier,
    char category,
    List<String> labels,
    @Nullable PgType element) {

  /**
   * The type in SQL.
   *
   * @param declared as the table declares it
   * @param base the type beneath, with its modifier
   * @param bare the type beneath, without a modifier that a cast would truncate to
   */
  public record Names(String declared, String base, String bare) {}

  /** The oids of the declared type, the type beneath, and an array of that. */
  public record Oids(int declared, int base, int array) {}

  public static final PgType TEXT = builtIn("text", 25, 1009, "textrecv", 'S');
  public static final PgType BIGINT = builtIn("bigint", 20, 1016, "int8recv", 'N');
  public static final PgType BYTEA = builtIn("bytea", 17, 1001, "bytearecv", 'U');
  public static final PgType JSONB = builtIn("jsonb", 3802, 3807, "jsonb_recv", 'U');

  private static final Set<String> INTEGERS = Set.of("int2recv", "int4recv", "int8recv");
  private static final Set<String> FRACTIONS =
      Set.of("float4recv", "float8recv", "numeric_recv", "cash_recv");

  private static PgType builtIn(String name, int oid, int array, String receiver, char category) {
    return new PgType(
        new Names(name, name, name),
        new Oids(oid, oid, array),
        receiver,
        -1,
        category,
        List.of(),
        null);
  }

  /** Returns the type without its domain and modifier. */
  public PgType unconstrained() {
    var bare = new Names(names.bare(), names.bare(), names.bare());
    return new PgType(bare, oids, receiver, -1, category, labels, element);
  }

  /** Returns the type of an array's elements with the array's modifier, or else this type. */
  public PgType scalar() {
    return element == null
        ? this
        : modifier < 0
            ? element
            : new PgType(
                names, element.oids, element.receiver, modifier, element.category, labels, null);
  }

  public boolean isDomain() {
    return !names.declared().equals(names.base());
  }

  public boolean isJson() {
    return receiver.equals("json_recv") || receiver.equals("jsonb_recv");
  }

  /** Says whether this is one of pgvector's dense vectors. */
  public boolean isVector() {
    return receiver.equals("vector.vector_recv") || receiver.equals("vector.halfvec_recv");
  }

  /** Says whether this is PostGIS's geometry or geography. */
  public boolean isSpatial() {
    return receiver.equals("postgis.geometry_recv") || receiver.equals("postgis.geography_recv");
  }

  /** Returns what stands between the elements of an array of this type. */
  public char delimiter() {
    return isSpatial() ? ':' : receiver.equals("box_recv") ? ';' : ',';
  }

  /** Says whether the server looks into a value further than its encoder does. */
  public boolean isCheckedByServer() {
    return isDomain()
        || isJson()
        || isOftenSpelledOtherwise()
        || receiver.equals("ltree.ltree_recv");
  }

  /**
   * Says whether whole files spell this type in a way that its encoder abstains from, as WKT does.
   * Asking the server about each such value would have it parse them all twice.
   */
  public boolean isOftenSpelledOtherwise() {
    return isSpatial() || category == 'R';
  }

  public boolean isInteger() {
    return INTEGERS.contains(receiver);
  }

  public boolean isNumber() {
    return isInteger() || FRACTIONS.contains(receiver);
  }

  public boolean hasDate() {
    return receiver.equals("date_recv") || receiver.startsWith("timestamp");
  }

  /** Says whether the empty string is a value of this type, and so must not be read as NULL. */
  public boolean holdsEmptyText() {
    return switch (category) {
      case 'E' -> labels.contains("");
      case 'U' -> !isJson() && !receiver.matches("uuid_recv|macaddr8?_recv|pg_lsn_recv");
      default -> "SVZ".indexOf(category) >= 0;
    };
  }
}
