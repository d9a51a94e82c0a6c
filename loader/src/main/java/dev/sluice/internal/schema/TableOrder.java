package dev.sluice.internal.schema;

import static java.util.stream.Collectors.groupingBy;

import dev.sluice.internal.base.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tables with parents before their children.
 *
 * @param deferred the keys whose check must wait for the end, since they close a cycle
 */
record TableOrder(List<String> tables, List<Reference> deferred) {
  /**
   * A foreign key from one table of the schema to another.
   *
   * @param name the constraint's, in SQL
   */
  record Reference(String child, String parent, String name, boolean deferrable) {}

  static TableOrder of(Collection<String> tables, List<Reference> all) {
    List<Reference> keys =
        all.stream()
            .filter(key ->
                !key.child().equals(key.parent())
                    && tables.contains(key.child())
                    && tables.contains(key.parent()))
            .toList();
    List<Reference> deferred =
        keys.stream()
            .filter(key ->
                key.deferrable() && leadsTo(key.parent(), key.child(), keys, new HashSet<>()))
            .toList();
    Map<String, List<String>> parents =
        keys.stream()
            .filter(key -> !deferred.contains(key))
            .collect(
                groupingBy(
                    Reference::child, Collectors.mapping(Reference::parent, Collectors.toList())));
    Set<String> order = new LinkedHashSet<>();
    tables.forEach(table -> place(table, parents, new ArrayList<>(), order));
    return new TableOrder(List.copyOf(order), deferred);
  }

  private static boolean leadsTo(String from, String to, List<Reference> keys, Set<String> seen) {
    return from.equals(to)
        || (seen.add(from)
            && keys.stream()
                .anyMatch(
                    key -> key.child().equals(from) && leadsTo(key.parent(), to, keys, seen)));
  }

  private static void place(
      String table, Map<String, List<String>> parents, List<String> path, Set<String> order) {
    if (path.contains(table)) {
      throw new Failure(
          "These tables refer to each other, so none can be loaded first: %s -> %s."
              .formatted(
                  String.join(" -> ", path.subList(path.indexOf(table), path.size())), table),
          "Make one of those foreign keys deferrable, with ALTER TABLE ... ALTER CONSTRAINT ... DEFERRABLE.");
    } else if (!order.contains(table)) {
      path.add(table);
      parents.getOrDefault(table, List.of()).forEach(parent -> place(parent, parents, path, order));
      order.add(path.removeLast());
    }
  }
}
