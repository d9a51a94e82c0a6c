package dev.sluice.internal.encode;

import dev.sluice.internal.mapping.SentField;

/**
 * A value that the server may refuse.
 *
 * @param sent the text that the server would get
 * @param written the text in the input, or its start
 */
public record UncheckedValue(int record, SentField slot, String sent, String written) {}
