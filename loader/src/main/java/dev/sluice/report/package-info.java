/**
 * What a load tells its caller. Only Sluice implements these interfaces, so any version may add a
 * method. Two results are equal if all their values are.
 */
package dev.sluice.report;
