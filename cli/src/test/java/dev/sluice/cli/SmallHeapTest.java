package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default flow fits a small heap, however bad or large the records are. */
class SmallHeapTest extends CommandFixture {
  private String load(String arguments) throws Exception {
    return sluice.inHeap("32m").run(("load in --table t " + arguments).split(" ")).err();
  }

  @Test
  void holdsBatchesOfNothingButBadValues() throws Exception {
    db.execute("CREATE TABLE t (a int, b int)");
    write("in", "a,b", 60_000, n -> "x" + n + ",y");
    assertThat(load("--max-errors unlimited")).contains("0 loaded + 60,000 rejected");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id,note|%d,%s|x|--workers 4",
        "id,note|%d,%s|x|--method insert",
        "id,note|%d,\"%s\"|\"\"|--mode upsert",
        "id,note,words|%d,%s,word|x|--commit batch",
        "''|{\"id\":%d,\"note\":\"%s\"}|\\n|--format jsonl"
      })
  void holdsRecordsJustUnderTheLimit(String first, String row, String special, String flags)
      throws Exception {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, note text, words tsvector)");
    String note = ("x".repeat(100 - special.length()) + special).repeat(78_000);
    write("in", first, 5, n -> row.formatted(n, note));
    // The tests' class path takes megabytes that the command's own does not.
    assertThat(sluice.inHeap("48m").run(("load in --table t " + flags).split(" ")).err())
        .contains("Loaded 5 rows");
    assertThat(db.value("SELECT min(length(note)) / 78000 FROM t"))
        .isEqualTo(Integer.toString(101 - special.length()));
  }
}
