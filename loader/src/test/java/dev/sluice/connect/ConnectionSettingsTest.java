package dev.sluice.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What settings resolve to. Nothing here connects. */
final class ConnectionSettingsTest {
  private final Map<String, String> environment =
      new HashMap<>(Map.of("PGHOST", "eh", "PGPORT", "7", "PGUSER", "eu", "PGDATABASE", "ed"));
  @TempDir private Path home;

  @BeforeEach
  void isolateFromTheUsersFiles() {
    environment.put("HOME", home.toString());
    environment.put("PGSYSCONFDIR", home.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
                                                     | eu@eh:7/ed
          shop                                       | eu@eh:7/shop
          postgresql://                              | eu@eh:7/ed
          postgres://u:secret@h:1/d                  | u@h:1/d
          postgres://u%40x:se?cret@h/a+b%20%C3%A9    | u@x@h:7/a+b é
          postgres://[::1]:1,b,c:3/d                 | eu@[::1]:1,b:5432,c:3/d
          postgres://%2Fsome%2Fwhere/d               | eu@/some/where:7/d
          postgres://h/d?host=/s&port=2&user=a@b     | a@b@/s:2/d
          host = h  dbname='it\\'s a' user=a\\ b     | a b@h:7/it's a
          host=a,b port=1 dbname=''                  | eu@a:1,b:1/eu
          host='' hostaddr=127.0.0.1                 | eu@127.0.0.1:7/ed
          jdbc:postgresql://h:1/a+b?user=u&unknown=1 | u@h:1/a b
          jdbc:postgresql:d                          | eu@localhost:7/d
          """)
  void readsEveryForm(String db, String expected) {
    assertThat(resolve(db)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          postgres://u:secret/x@h/d               | percent-encode
          postgres://u:1/secret@h/d               | percent-encode
          postgres://u:x@secret@h/d               | percent-encode
          postgres://u:%secret@h/d                | percent-encode
          postgres://u:secret                     | malformed
          postgres://[::1/d                       | malformed
          postgres://h/d?password=x&secret=y      | unknown keyword
          postgres://u:secret@h/d?sslmod=require  | unknown keyword: sslmod
          postgresql+psycopg://u:secret@h/d       | Write postgres://
          jdbc:postgresql://u:secret@h/d          | Write jdbc:postgresql://
          dbname=postgres://u:secret@h/d          | not a URI
          host=u:secret@h                         | host must be
          password=my secret                      | single quotes
          password='secret                        | closing quote
          port=65536                              | port must be
          host=a,b,c port=1,2                     | one for each host
          sslmode=on                              | sslmode must be one of
          sslrootcert=system sslmode=require      | needs sslmode=verify-full
          sslcrl=revoked.crl                      | need a root certificate
          connect_timeout=soon                    | whole number
          target_session_attrs=best               | must be one of
          service=absent                          | absent is not defined
          """)
  void refusesBadSettingsWithoutShowingThePassword(String db, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> resolve(db))
        .withMessageContaining(message)
        .withNoCause()
        .withMessageNotContaining("secret");
  }

  @Test
  void aServiceRanksBetweenTheStringAndTheVariables() throws Exception {
    Files.writeString(
        home.resolve(".pg_service.conf"), "[a]\nport=1\n[b]\n# note\n host=sh\nuser=su\n[c]\nx\n");
    Files.writeString(home.resolve("pg_service.conf"), "[b]\nport=2\n[system]\nport=3\n");

    assertThat(resolve("service=b user=u")).hasToString("u@sh:7/ed");
    environment.put("PGSERVICE", "system");
    assertThat(resolve(null)).hasToString("eu@eh:3/ed");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> resolve("service=c"))
        .withMessageContaining(".pg_service.conf, line 8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -c work_mem=1MB                           |         |          |            |
          -c TimeZone=Asia/Tokyo -cdatestyle=German |         |          | Asia/Tokyo | German
          --datestyle=SQL,\\ DMY --timezone=UTC     | default |          | UTC        | SQL, DMY
          -c timezone=UTC -c datestyle=DMY          | CET     | ISO, MDY | CET        | ISO, MDY
          -c datestyle=German                       |         | SQL      |            | SQL, DMY
          """)
  void findsTheTimeZoneAndDateStyleOfPsqlsSession(
      String options, String pgtz, String pgdatestyle, String timeZone, String dateStyle) {
    environment.put("PGOPTIONS", options);
    environment.put("PGTZ", pgtz);
    environment.put("PGDATESTYLE", pgdatestyle);
    assertThat(resolve(null).timeZone()).isEqualTo(Optional.ofNullable(timeZone));
    assertThat(resolve(null).dateStyle()).isEqualTo(Optional.ofNullable(dateStyle));
  }

  private ConnectionSettings resolve(String db) {
    return ConnectionSettings.resolve(db, environment);
  }
}
