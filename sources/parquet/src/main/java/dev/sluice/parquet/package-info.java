/** Reads Parquet files. */
package dev.sluice.parquet;
