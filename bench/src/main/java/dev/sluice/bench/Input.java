package dev.sluice.bench;

/**
 * A file to load.
 *
 * @param label the start of the file's name
 * @param rows its records, at scale 1 if {@code scaled}
 * @param section the workload's script that writes it, or {@link #PLAIN}
 * @param badEvery one record in this many is bad; 0 for none
 */
record Input(
    Workload workload,
    String label,
    long rows,
    boolean scaled,
    String section,
    int badEvery,
    Packing packing) {
  static final String PLAIN = "plain.csv";

  /** How the records reach a contender. */
  enum Packing {
    FILE,
    GZIP,
    ZSTD_ON_STDIN,
    FOLDER,
    GZIP_FOLDER,
    OBJECTS,
    PARQUET,
    /**
     * Uncompressed, in row groups of 128 MB. Its rows repeat, since making each anew takes long.
     */
    LARGE_PARQUET
  }

  static Input of(String table, long rows) {
    return new Input(new Workload(table), table, rows, true, PLAIN, 0, Packing.FILE);
  }

  Input withRows(long count) {
    return new Input(workload, table() + "-" + count, count, true, section, badEvery, packing);
  }

  Input withRowsAtAnyScale(long count) {
    return new Input(workload, table() + "-" + count, count, false, section, badEvery, packing);
  }

  Input writtenBy(String script) {
    return writtenBy(script, 0);
  }

  Input writtenBy(String script, int oneBadIn) {
    return new Input(workload, label, rows, scaled, script, oneBadIn, packing);
  }

  Input packed(Packing how) {
    return new Input(workload, label, rows, scaled, section, badEvery, how);
  }

  String table() {
    return workload.table();
  }

  String fileName() {
    String bad = badEvery == 0 ? "" : "-1-in-" + badEvery;
    return label + bad + (section.equals(PLAIN) ? ".csv" : "-" + section);
  }
}
