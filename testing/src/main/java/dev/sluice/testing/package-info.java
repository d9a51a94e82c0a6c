/** Real servers, scratch databases and network faults for tests. */
@NullMarked
package dev.sluice.testing;

import org.jspecify.annotations.NullMarked;
