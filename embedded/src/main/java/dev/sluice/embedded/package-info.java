/** A private PostgreSQL server that lives in one folder. */
@NullMarked
package dev.sluice.embedded;

import org.jspecify.annotations.NullMarked;
