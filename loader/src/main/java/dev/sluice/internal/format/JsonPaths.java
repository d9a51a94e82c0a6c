package dev.sluice.internal.format;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The nested keys that are fields, such as {@code ship.city}, {@code at.0} or {@code at[0]}. */
public final class JsonPaths {
  public static final JsonPaths NONE = new JsonPaths(List.of());

  /** Like any field's name in a setting, a path matches despite its letter case. */
  private final Map<String, List<String>> byParent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Set<String> fields = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> arrays = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final boolean takesArrays;

  /** Takes the names of fields, of which any may be a path. */
  public JsonPaths(Collection<String> names) {
    fields.addAll(names);
    takesArrays = names.stream().anyMatch(name -> name.matches("(?s)\\d+([.\\[].*)?"));
    for (String name : names) {
      for (int at = 1; at < name.length(); at++) {
        if (name.charAt(at) == '.' || name.charAt(at) == '[') {
          byParent.computeIfAbsent(name.substring(0, at), _ -> new ArrayList<>()).add(name);
          if (name.substring(at + 1).matches("(?s)\\d+([\\].\\[].*)?")) {
            arrays.add(name.substring(0, at));
          }
        }
      }
    }
  }

  /** Says whether a field is named by an index, so that a record may be an array. */
  boolean takesArrays() {
    return takesArrays;
  }

  /** Says whether any path leads through this key. */
  public boolean isParent(String key) {
    return byParent.containsKey(key);
  }

  /** Returns the paths that lead through a key. */
  public List<String> below(String key) {
    return byParent.getOrDefault(key, List.of());
  }

  boolean isField(String path) {
    return fields.contains(path);
  }

  /** Says whether a path ends at this key, or leads through it. */
  boolean reaches(String key) {
    return isField(key) || isParent(key);
  }

  /** Says whether a path takes the key's value for an array. */
  boolean hasIndexBelow(String key) {
    return arrays.contains(key);
  }
}
