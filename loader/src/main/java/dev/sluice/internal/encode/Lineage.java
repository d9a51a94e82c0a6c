package dev.sluice.internal.encode;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes a record's place in the input, as {@code _file} and {@code _line}, after its own values,
 * and then the values that every record of the load gets.
 */
public final class Lineage {
  public static final Lineage NONE = new Lineage(List.of());

  /** A column's value, as a framed field of a text payload and of a binary one. */
  public record Constant(SentField slot, Bytes text, Bytes binary) {}

  private final Transform.Place[] places;
  private final Constant[] constants;

  public Lineage(List<Transform.Place> places) {
    this(places, List.of());
  }

  public Lineage(List<Transform.Place> places, List<Constant> constants) {
    this.constants = constants.toArray(Constant[]::new);
    this.places = places.toArray(Transform.Place[]::new);
  }

  public boolean isEmpty() {
    return places.length == 0 && constants.length == 0;
  }

  public List<SentField> slots() {
    return Stream.concat(
            Arrays.stream(places).map(Transform.Place::slot),
            Arrays.stream(constants).map(Constant::slot))
        .toList();
  }

  public void put(byte[] file, long line, boolean binary, Bytes out) {
    for (Transform.Place place : places) {
      if (place.isFile()) {
        out.putField(file, 0, file.length);
      } else if (!binary) {
        out.putField(Long.toString(line));
      } else if (place.slot().type().receiver().equals("int8recv")) {
        out.putLongField(line);
      } else if (line <= Integer.MAX_VALUE) {
        out.putIntField((int) line);
      } else {
        throw new RecordError(
            "22003",
            place.slot().name(),
            "the line's number is out of range for type integer.",
            "");
      }
    }
    for (Constant constant : constants) {
      Bytes field = binary ? constant.binary() : constant.text();
      out.put(field.array(), 0, field.size());
    }
  }
}
