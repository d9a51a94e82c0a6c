package dev.sluice.options;

/**
 * A setting that a message can name, with its flag and its method. Later versions may add settings.
 */
public enum Setting {
  AFTER("--after", "Table.after", Operand.STRING),
  BATCH_BYTES("--batch-bytes", "batchBytes", Operand.PLAIN),
  BATCH_SIZE("--batch-size", "batchSize", Operand.PLAIN),
  BEFORE("--before", "Table.before", Operand.STRING),
  BUDGET("--budget", "tune", Operand.PLAIN),
  COLUMNS("--columns", "Table.columns", Operand.STRING),
  COMMIT("--commit", "commit", "Commit.%S"),
  CREATE("--create", "Table.create", ""),
  DATE_FORMAT("--date-format", "Source.dateFormat", Operand.STRING),
  DECIMAL("--decimal", "Source.decimal", Operand.CHARACTER),
  DEFER("--defer", "Table.defer", "Defer.%S"),
  DELIMITER("--delimiter", "Source.delimiter", Operand.STRING),
  ENCODING("--encoding", "Source.encoding", "Charset.forName(\"%s\")"),
  ESCAPE("--escape", "Source.escape", Operand.CHARACTER),
  EXPECT_ROWS("--expect-rows", "expectRows", Operand.PLAIN),
  EXTRA_FIELDS("--extra-fields", "Table.extraFields", "ExtraFields.%S"),
  FLUSH_INTERVAL("--flush-interval", "flushInterval", Operand.PLAIN),
  FORMAT("--format", "Source.format", "Format.%S"),
  HEADER("--header", "Source.header", "true"),
  IGNORE("--ignore", "Table.ignore", Operand.STRING),
  KEY("--key", "Table.key", Operand.STRING),
  LIMIT("--limit", "Source.limit", Operand.PLAIN),
  LOAD_ID("--load-id", "loadId", Operand.STRING),
  LOCK_TIMEOUT("--lock-timeout", "lockTimeout", Operand.PLAIN),
  MAP("--map", "Table.map", Operand.STRING),
  MAX_DELETES("--max-deletes", "Table.maxDeletes", Operand.PLAIN),
  MAX_ERRORS("--max-errors", "maxErrors", Operand.PLAIN),
  MAX_RATE("--max-rate", "maxRowsPerSecond() or maxBytesPerSecond", Operand.PLAIN),
  MAX_RECORD_BYTES("--max-record-bytes", "Source.maxRecordBytes", Operand.PLAIN),
  METHOD("--method", "method", "Method.%S"),
  MISSING_FIELDS("--missing-fields", "Table.missingFields", "MissingFields.%S"),
  MODE("--mode", "Table.mode", "Mode.%S"),
  NEW_FILES("--new-files", "newFiles", ""),
  NEW_FILES_BY_CONTENT("--new-files=by-content", "newFiles", "FileMatch.BY_CONTENT"),
  NEW_FILES_BY_NAME("--new-files=by-name", "newFiles", "FileMatch.BY_NAME"),
  NO_HEADER("--no-header", "Source.header", "false"),
  NULLS("--null", "Source.nulls", Operand.STRING),
  QUEUE_LIMIT("--queue-limit", "queueLimit", Operand.PLAIN),
  QUOTE("--quote", "Source.quote", Operand.CHARACTER),
  RECORDS("--records", "Source.records", Operand.STRING),
  REJECTS("--rejects", "rejects", "Path.of(\"%s\")"),
  RESTART("--restart", "restart", ""),
  SCHEMA("--schema", "Table.inSchema", Operand.STRING),
  SET("--set", "Table.set", Operand.STRING),
  SHEET("--sheet", "Source.sheet", Operand.STRING),
  SILENCE_TIMEOUT("--silence-timeout", "silenceTimeout", Operand.PLAIN),
  SKIP_LAST("--skip-last", "Source.skipLast", Operand.PLAIN),
  SKIP_LINES("--skip-lines", "Source.skipLines", Operand.PLAIN),
  STRICT("--strict", "Source.strict", ""),
  STRIP_NUL("--strip-nul", "Source.stripNul", ""),
  TABLE("--table", "Table.named", Operand.STRING),
  TIME_ZONE("--timezone", "timeZone", Operand.STRING),
  TYPE("--type", "Table.type", Operand.STRING),
  UNQUOTED("--quote none", "Source.unquoted", ""),
  WHERE("--where", "Table.where", Operand.STRING),
  WIDTHS("--widths", "Source.widths", Operand.PLAIN),
  WORKERS("--workers", "workers", Operand.PLAIN);

  /** Formats of a value in Java. */
  static final class Operand {
    static final String PLAIN = "%s";
    static final String STRING = "\"%s\"";
    static final String CHARACTER = "'%s'";

    private Operand() {}
  }

  private final String flag;
  final String method;

  /** How the method's argument is written: a format for a value, or the one that it always has. */
  final String operand;

  Setting(String flag, String method, String operand) {
    this.flag = flag;
    this.method = method;
    this.operand = operand;
  }

  /** Returns the command's flag. */
  public String flag() {
    return flag;
  }
}
