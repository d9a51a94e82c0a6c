package dev.sluice.internal.encode;

import dev.sluice.internal.mapping.SentField;
import java.util.List;
import java.util.Set;

/**
 * The values of each row in a run of rows.
 *
 * @param slots the values on the wire, in order
 * @param defaulted the names among them that are not to be stored, so that their default applies
 */
public record RowShape(List<SentField> slots, Set<String> defaulted) {}
