package dev.sluice.internal.merge;

import java.util.List;

/**
 * What applies some staged rows to the table, in SQL or in PL/pgSQL.
 *
 * @param before queries to run first for their effect, each without its SELECT
 * @param sql an INSERT; for an upsert, a query for three counts: the rows inserted, those updated,
 *     and those missed, which were neither written nor found unchanged
 */
record MergeStatement(List<String> before, String sql) {}
