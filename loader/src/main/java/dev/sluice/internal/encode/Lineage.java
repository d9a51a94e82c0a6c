package dev.sluice.internal.encode;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import java.util.Arrays;
import java.util.List;

/**
 * Writes a record's place in the input, as {@code _file} and {@code _line}, after its own values.
 */
public final class Lineage {
  public static final Lineage NONE = new Lineage(List.of());

  private final Transform.Place[] places;

  public Lineage(List<Transform.Place> places) {
    this.places = places.toArray(Transform.Place[]::new);
  }

  public boolean isEmpty() {
    return places.length == 0;
  }

  public List<SentField> slots() {
    return Arrays.stream(places).map(Transform.Place::slot).toList();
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
  }
}
