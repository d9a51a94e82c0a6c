package dev.sluice.report;

import java.util.Optional;

/**
 * What a load would do.
 *
 * @param plan the plan
 * @param ddl the statement that would create the table, if one would be created
 * @param firstRows the first rows as they would be stored
 */
public record Preview(LoadPlan plan, Optional<String> ddl, ResultTable firstRows) {}
