package dev.sluice.internal.ledger;

/**
 * A file in a table's history.
 *
 * @param stamp by what it is known without being read, or empty
 * @param records those that were read from it and are not blank
 * @param load the key of the load that wrote this
 */
public record LoadedFile(
    String name, long size, String hash, String stamp, long records, long rejected, String load) {
  public LoadedFile counted(long all, long bad, String by) {
    return new LoadedFile(name, size, hash, stamp, all, bad, by);
  }
}
