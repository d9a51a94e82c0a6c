/** Finds and connects to a server as psql does. */
@NullMarked
package dev.sluice.connect;

import org.jspecify.annotations.NullMarked;
