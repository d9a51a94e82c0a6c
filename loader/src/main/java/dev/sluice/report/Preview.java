package dev.sluice.report;

import java.util.List;
import java.util.Optional;

/** What a load would do. */
public interface Preview {
  /** Returns the plan. */
  LoadPlan plan();

  /** Returns the statement that would create the table, if one would be created. */
  Optional<String> ddl();

  /** Returns the first rows as they would be stored. */
  ResultTable firstRows();

  /** Returns what a sync would insert, update, leave and delete. Other modes are not counted. */
  Optional<Counts> counts();

  /** Returns, for the load of a schema, each table's preview in the order of loading. */
  List<Preview> tables();
}
