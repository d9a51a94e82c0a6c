package dev.sluice.internal.schema;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.mapping.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A schema's tables and views, and the foreign keys between them.
 *
 * @param oids by the table's name
 */
record SchemaTables(String schema, Map<String, Long> oids, List<TableOrder.Reference> references) {
  /** A key of a partitioned table, or to one, also stands for each of its partitions. */
  private static final String QUERY =
      """
      SELECT nspname FROM pg_namespace WHERE nspname IN (?, ?) ORDER BY nspname = ? DESC;
      SELECT nspname, relname, c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE nspname IN (?, ?) AND relkind IN ('r', 'p', 'v', 'f');
      SELECT nspname, child.relname, parent.relname, format('%I.%I', nspname, conname), condeferrable
      FROM pg_constraint JOIN pg_namespace n ON n.oid = connamespace
        JOIN pg_class child ON child.oid IN (conrelid, pg_partition_root(conrelid)) AND child.relnamespace = n.oid
        JOIN pg_class parent ON parent.oid IN (confrelid, pg_partition_root(confrelid)) AND parent.relnamespace = n.oid
      WHERE contype = 'f' AND nspname IN (?, ?) ORDER BY 2, 3, 4
      """;

  /** Finds the schema as SQL would, or else by the very letters written. */
  static SchemaTables read(Session session, String written) {
    String folded = TableName.folded(written).table();
    String verbatim = TableName.verbatim(written).table();
    return SystemPath.select(
        session,
        QUERY,
        results -> {
          String schema =
              results.next(row -> row.getString(1)).stream()
                  .findFirst()
                  .orElseThrow(() -> new Failure("There is no schema " + folded + ".", ""));
          Map<String, Long> oids = new TreeMap<>();
          results.next(row ->
              schema.equals(row.getString(1))
                  && oids.put(row.getString(2), row.getLong(3)) == null);
          List<TableOrder.Reference> references = new ArrayList<>();
          results.next(row ->
              schema.equals(row.getString(1))
                  && references.add(
                      new TableOrder.Reference(
                          row.getString(2),
                          row.getString(3),
                          row.getString(4),
                          row.getBoolean(5))));
          return new SchemaTables(schema, oids, references);
        },
        folded,
        verbatim,
        folded,
        folded,
        verbatim,
        folded,
        verbatim);
  }

  /** Returns the table that an input's name means, as a header means a column. */
  String tableFor(NamedInputs input, boolean create, boolean strict) {
    String name = input.name();
    List<String> alike =
        oids.keySet().stream().filter(table -> !strict && Names.areAlike(table, name)).toList();
    if (oids.containsKey(name) || alike.size() == 1) {
      return oids.containsKey(name) ? name : alike.getFirst();
    } else if ((create || (!strict && oids.containsKey(Names.clean(name))))
        && !Names.clean(name).isEmpty()) {
      return Names.clean(name);
    }
    throw new Failure(
        "%s matches no table of the schema %s.%s"
            .formatted(
                input.describe(),
                schema,
                Names.nearest(name, oids.keySet())
                    .map(nearest -> " Did you mean " + nearest + "?")
                    .orElse("")),
        Message.of("Rename it or leave it out, or use --create to make its table."));
  }
}
