package dev.sluice.internal.plan;

import dev.sluice.options.Method;

/**
 * How one attempt writes. With one connection, batches go in input order.
 *
 * @param staged whether rows go to a temporary table first
 * @param careful whether each batch gets its verdict before the next is sent
 * @param oneStatement whether the table must see all rows in one statement
 */
public record Plan(
    Method method,
    int connections,
    boolean staged,
    boolean careful,
    boolean oneStatement,
    String reason) {}
