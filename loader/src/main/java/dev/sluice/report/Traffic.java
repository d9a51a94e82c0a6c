package dev.sluice.report;

/**
 * How much was read, and in which form it was sent.
 *
 * @param bytes input bytes, after decompression
 * @param binaryBatches batches sent in binary
 * @param textBatches batches sent as text, for the server to parse
 */
public record Traffic(long bytes, long binaryBatches, long textBatches) {}
