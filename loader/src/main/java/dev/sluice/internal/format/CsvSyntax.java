package dev.sluice.internal.format;

/**
 * The bytes that have a meaning in delimited text.
 *
 * @param quote a byte that is not ASCII if nothing is quoted
 * @param padded whether a space after each delimiter belongs to the delimiter
 */
public record CsvSyntax(byte delimiter, byte quote, byte escape, boolean padded) {}
