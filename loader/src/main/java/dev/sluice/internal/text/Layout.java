package dev.sluice.internal.text;

import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.spelling.Conventions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * How one input's fields become a row.
 *
 * @param unnamed fields under an empty header name, which must be empty
 * @param provided the columns that the input is known to give values for
 * @param sparse whether a record may leave columns out
 */
record Layout(
    Document document,
    List<SentField> slots,
    List<Integer> unnamed,
    Supplier<Splitter> splitters,
    Conventions conventions,
    Map<Integer, Conventions.Watched> watched,
    Set<String> provided,
    boolean sparse,
    Folders folders) {}
