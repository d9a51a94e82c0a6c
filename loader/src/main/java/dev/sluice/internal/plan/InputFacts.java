package dev.sluice.internal.plan;

import dev.sluice.internal.format.Document;
import java.util.List;

/**
 * What is known of the input before it is read.
 *
 * @param large whether it may be large enough to repay more connections or an index build
 * @param bytes roughly its size once decompressed, or -1
 */
public record InputFacts(boolean rereadable, boolean large, long bytes) {
  private static final int USUAL_COMPRESSION = 4;
  private static final int USUAL_RECORD_BYTES = 100;

  public static InputFacts of(List<Document> documents, long largeBytes) {
    long bytes =
        documents.stream()
            .mapToLong(d -> d.size() * (d.encoding().compressed() ? USUAL_COMPRESSION : 1))
            .sum();
    boolean sized = documents.stream().allMatch(document -> document.size() >= 0);
    boolean cutShort = documents.get(0).settings().limit < largeBytes / USUAL_RECORD_BYTES;
    return new InputFacts(
        documents.stream().allMatch(Document::isRereadable),
        !cutShort && (!sized || bytes >= largeBytes),
        sized ? bytes : -1);
  }
}
