/** The Spark data source {@code sluice}, which writes a DataFrame through a staged load. */
@NullMarked
package dev.sluice.spark;

import org.jspecify.annotations.NullMarked;
