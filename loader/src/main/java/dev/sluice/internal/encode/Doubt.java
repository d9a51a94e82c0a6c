package dev.sluice.internal.encode;

import dev.sluice.internal.mapping.Slot;

/**
 * A value that the server may refuse.
 *
 * @param sent the text that the server would get
 * @param written the text in the input, or its start
 */
public record Doubt(int record, Slot slot, String sent, String written) {}
