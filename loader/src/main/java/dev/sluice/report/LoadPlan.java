package dev.sluice.report;

import dev.sluice.options.Method;

/**
 * How a load is carried out, and why.
 *
 * @param table the table's qualified name
 * @param method how rows travel
 * @param connections the most connections that write
 * @param defersIndexes whether indexes or foreign keys are dropped, and made again after the rows
 * @param merges whether existing rows are updated by key
 * @param batching the flow settings
 * @param reason the plan and its reason, in one line
 */
public record LoadPlan(
    String table,
    Method method,
    int connections,
    boolean defersIndexes,
    boolean merges,
    Batching batching,
    String reason) {}
