package dev.sluice.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FolderFieldsTest {
  private static String fieldsOf(String name) {
    return FolderFields.of(Input.of(name, InputStream.nullInputStream())).toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          out/year=2024/plain/month=01/a.csv          | {year=2024, month=01}
          out/day=1.csv                               | {}
          =1/a=/b=c=d/x                               | {a=, b=c=d}
          a=1/b=2/a=3/x                               | {a=3, b=2}
          a=1/b=2/.././/c=3/x                         | {a=1, c=3}
          C:\\out\\a=1\\x                             | {a=1}
          a=__HIVE_DEFAULT_PARTITION__/x              | {a=null}
          at=10%3A00/a%3Db=c%2Fd%2525/x               | {at=10:00, a=b=c/d%25}
          a=M%C3%BCnchen/b=Köln/c=%24%5C/x            | {a=München, b=Köln, c=$\\}
          a=1+1/b=100%/c=%zz/d=5%fe/x                 | {a=1+1, b=100%, c=%zz, d=5%fe}
          s3://bucket/a=100%2525/x                    | {a=100%25}
          https://host/a%3D100%2525/b=1%202/x?c=/d=1/ | {a=100%, b=1 2}
          https://host/a=1/b=2.zip/c=3/x              | {a=1, c=3}
          """)
  void readsFoldersAsHiveWritesThem(String name, String fields) {
    assertThat(fieldsOf(name)).isEqualTo(fields);
  }

  @Test
  void anArchiveIsNoFolder(@TempDir Path folder) throws IOException {
    assertThat(fieldsOf(Files.createFile(folder.resolve("a=1.zip")) + "/b=2/x")).isEqualTo("{b=2}");
    assertThat(fieldsOf(Files.createDirectory(folder.resolve("a=2.zip")) + "/x"))
        .isEqualTo("{a=2.zip}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_SUCCESS",
        "a=1/_metadata",
        "_common_metadata",
        "_temporary/0/part-0.csv",
        "a=1/_committed_8123",
        "_committed_vacuum8123",
        "_started_8123",
        "part-0.csv.crc",
        "a=1_$folder$"
      })
  void leftoversAreNoData(String path) {
    assertThat(Inputs.isData(path)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_metadata.csv",
        "_metadata/a.csv",
        "sales_metadata",
        "_temporary.csv",
        "_started_jobs.csv",
        "_committed_2024.csv",
        "_a=1/x.csv",
        "a.crc/x.csv"
      })
  void theirLookalikesAre(String path) {
    assertThat(Inputs.isData(path)).isTrue();
  }
}
