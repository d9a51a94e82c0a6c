package dev.sluice.parquet;

import dev.sluice.spi.ValueSink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts a nested field's value together from its columns' levels, as lists and maps. */
final class Assembler {
  private static final String MISMATCH = "the parts of a nested value do not match";

  private final Shape root;
  private final Vector[] vectors;
  private final int firstColumn;
  private final int[] next;
  private final int[] ends;
  private final Boxer boxer = new Boxer();

  Assembler(Shape root, Vector[] vectors) {
    this.root = root;
    this.vectors = vectors;
    firstColumn = root.columns().getFirst().index();
    next = new int[vectors.length];
    ends = new int[vectors.length];
  }

  void write(int row, ValueSink out) {
    for (int column = 0; column < vectors.length; column++) {
      next[column] = vectors[column].startOf(row);
      ends[column] = vectors[column].startOf(row + 1);
    }
    boxer.problem = null;
    Object value = read(root);
    Damage.check(Arrays.equals(next, ends), MISMATCH);
    if (boxer.problem != null && value != null) {
      out.addInvalid(boxer.problem, value);
    } else {
      out.add(value);
    }
  }

  private @Nullable Object read(Shape shape) {
    int column = shape.columns().getFirst().index() - firstColumn;
    Damage.check(next[column] < ends[column], MISMATCH);
    int level = vectors[column].definitionOf(next[column]);
    if (level < shape.presentLevel()) {
      passOver(shape, column);
      return null;
    }
    return switch (shape) {
      case Shape.Scalar _ -> boxer.box(vectors[column], next[column]++);
      case Shape.Struct struct -> struct(struct);
      case Shape.Sequence list -> list(list, column, level);
      case Shape.Mapping map -> map(list(map.entries(), column, level));
    };
  }

  /** A null or an empty list takes one entry in each of its columns. */
  private void passOver(Shape shape, int first) {
    for (int column = first; column < first + shape.columns().size(); column++) {
      next[column]++;
    }
  }

  private Map<String, @Nullable Object> struct(Shape.Struct struct) {
    Map<String, @Nullable Object> members = LinkedHashMap.newLinkedHashMap(struct.names().size());
    for (int index = 0; index < struct.names().size(); index++) {
      members.put(struct.names().get(index), read(struct.members().get(index)));
    }
    return members;
  }

  private List<@Nullable Object> list(Shape.Sequence list, int column, int level) {
    List<@Nullable Object> elements = new ArrayList<>();
    if (level == list.presentLevel()) {
      passOver(list, column);
      return elements;
    }
    do {
      elements.add(read(list.element()));
    } while (next[column] < ends[column]
        && vectors[column].repetitions[next[column]] == list.depth());
    return elements;
  }

  /** Returns the entries as they are if JSON cannot hold them as an object. */
  private Object map(List<@Nullable Object> entries) {
    Map<Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(entries.size());
    Set<Object> keys = new HashSet<>();
    for (Object entry : entries) {
      if (!(entry instanceof Map<?, ?> pair)) {
        throw new Damage(MISMATCH);
      }
      Object key = pair.get("key");
      key = key instanceof ValueSink.JsonText(String text) ? text : key;
      if (key == null || !keys.add(key instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : key)) {
        boxer.problem = "a map has a key that is null or repeated, which JSON cannot hold.";
        return entries;
      }
      map.put(key, pair.get("value"));
    }
    return map;
  }
}
