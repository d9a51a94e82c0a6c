package dev.sluice.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class GlobTest {
  private static final List<String> NAMES =
      List.of(
          "a.csv", "b.csv", "ab.csv", "a.tsv", "axcsv", "a+b.csv", "^.csv", "d/a.csv", "d/e/a.csv");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*",
        "**",
        "*.csv",
        "?.csv",
        "**.csv",
        "**/a.csv",
        "d/**/*.csv",
        "*/*",
        "[a-b].csv",
        "[!a].csv",
        "[^a].csv",
        "d[!x]a.csv",
        "a.{csv,tsv}",
        "{a*,d/?}.csv",
        "a+b.*"
      })
  void matchesWhatALocalGlobDoes(String glob) {
    PathMatcher local =
        FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
    assertThat(NAMES.stream().filter(Glob.matcher(glob)))
        .isEqualTo(NAMES.stream().filter(name -> local.matches(Path.of(name))).toList());
  }
}
