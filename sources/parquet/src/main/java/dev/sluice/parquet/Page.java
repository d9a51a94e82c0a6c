package dev.sluice.parquet;

import org.jspecify.annotations.Nullable;

/**
 * A data page, in its place among the file's rows.
 *
 * @param firstRow the first row that begins in it; a list may have begun in an earlier page
 * @param bytes roughly its size once decoded
 * @param checksum what each of its rows adds to a batch's checksum
 */
record Page(
    PageBody body,
    @Nullable Vector dictionary,
    long firstRow,
    long endRow,
    long bytes,
    long checksum) {
  double bytesPerRow() {
    return (double) bytes / (double) (endRow - firstRow);
  }
}
