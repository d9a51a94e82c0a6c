package dev.sluice.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.EmbeddedPostgres;
import dev.sluice.testing.TestDatabase;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * libpq's security settings, against a server of its own and files that {@code openssl} wrote.
 *
 * <p>A case is a list of settings, and part of the outcome. NAME=value in capitals is a variable,
 * ~name=file puts a file in {@code ~/.postgresql}, and ./ is the folder of the files.
 */
final class TlsTest {
  private static final String SESSION =
      """
      SELECT concat_ws(' ', 'connected', coalesce(version, 'unencrypted'), coalesce(client_dn, 'anonymous'),
        current_setting('TimeZone'))
      FROM pg_stat_ssl WHERE pid = pg_backend_pid()
      """;

  @TempDir private static Path folder;
  private static EmbeddedPostgres server;
  private static TestDatabase database;

  @TempDir private Path home;

  @BeforeAll
  static void startServer() throws Exception {
    Process shell =
        new ProcessBuilder("sh", "-s").directory(folder.toFile()).redirectErrorStream(true).start();
    try (InputStream script = TlsTest.class.getResourceAsStream("certificates.sh");
        OutputStream in = shell.getOutputStream()) {
      script.transferTo(in);
    }
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();

    Files.writeString(
        folder.resolve("hba.conf"),
        """
        hostssl all certified all cert
        hostssl all encrypted all scram-sha-256
        host all certified,encrypted all reject
        host all all all scram-sha-256
        local all all scram-sha-256
        """);
    server = EmbeddedPostgres.start(folder.resolve("cluster"));
    database = TestDatabase.create(server);
    database.execute(
        "CREATE USER certified; CREATE USER encrypted PASSWORD 'p'; CREATE USER anyhow PASSWORD 'p'");
    Map.of(
            "ssl",
            "on",
            "ssl_cert_file",
            folder.resolve("chain.crt"),
            "ssl_key_file",
            folder.resolve("server.key"),
            "hba_file",
            folder.resolve("hba.conf"),
            "unix_socket_directories",
            folder,
            "timezone",
            "Pacific/Chatham")
        .forEach(
            (name, value) -> database.execute("ALTER SYSTEM SET " + name + "='" + value + "'"));
    restartTrusting(folder.resolve("root.crt").toString());
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                                                      | connected TLS
          ~root.crl=./clean.crl                                       | connected TLS
          ~root.crl=./server-revoked.crl                              | CN=localhost is revoked
          ~root.crl=./server-revoked.crl sslmode=require              | CN=localhost is revoked
          ~root.crl=./server-revoked.crl sslmode=prefer               | CN=localhost is revoked
          ~root.crl=./server-revoked.crl sslmode=allow                | rejects connection
          ~root.crl=./server-revoked.crl sslmode=prefer user=anyhow   | connected unencrypted
          ~root.crl=./server-revoked.crl sslcrl=./clean.crl           | connected TLS
          ~root.crl=./server-revoked.crl sslcrldir=./clean            | connected TLS
          sslcrl=./server-revoked.crl                                 | CN=localhost is revoked
          PGSSLCRL=./server-revoked.crl                               | CN=localhost is revoked
          sslcrl=./middle-revoked.crl                                 | CN=middle is revoked
          sslcrl=./middle-revoked.crl sslrootcert=./both.crt          | CN=middle is revoked
          sslcrl=./clean.crl sslrootcert=./both.crt                   | connected TLS
          sslcrl=./clean.crl sslrootcert=./middle.crt                 | the root above CN=middle
          sslcrl=./middle-clean.crl                                   | list of CN=root is missing
          sslcrl=./forged.crl                                         | list of CN=middle is missing
          sslcrl=./absent.crl                                         | connected TLS
          sslcrl=./ca.cnf                                             | holds no X509 CRL
          sslcrldir=./revoked                                         | CN=localhost is revoked
          PGSSLCRLDIR=./revoked                                       | CN=localhost is revoked
          sslcrldir=./partial sslcrl=./root-clean.crl                 | connected TLS
          sslcrldir=./absent                                          | openssl rehash
          sslrootcert=system SSL_CERT_FILE=./root.crt sslcrldir=./revoked | CN=localhost is revoked
          sslrootcert=./other.crt                                     | PKIX
          sslrootcert=./absent.crt                                    | does not exist
          hostaddr=127.0.0.1                                          | connected TLS
          hostaddr=127.0.0.1 host=elsewhere                           | could not be verified
          """)
  void checksTheServersCertificate(String settings, String outcome) throws Exception {
    String common = "~root.crt=./root.crt PGSSLMODE=verify-full user=encrypted ";
    assertThat(connect(common + (settings == null ? "" : settings))).contains(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sslkey=./rsa.key                                            | /CN=certified
          sslkey=./rsa-old.key                                        | /CN=certified
          sslkey=./rsa.pk8                                            | /CN=certified
          sslkey=./combined.pem sslcert=./combined.pem                | /CN=certified
          sslkey=./ec.key sslcert=./ec.crt                            | /CN=certified
          ~postgresql.key=./rsa.key                                   | /CN=certified
          sslkey=./rsa-aes.key sslpassword=sésame                     | /CN=certified
          sslkey=./rsa-des3.key sslpassword=sésame                    | /CN=certified
          sslkey=./rsa-old-des3.key sslpassword=sésame                | /CN=certified
          sslkey=./ec-sha1.key sslcert=./ec.crt sslpassword=sésame    | /CN=certified
          sslkey=./ec-old-aes.key sslcert=./ec.crt sslpassword=sésame | /CN=certified
          sslkey=./rsa-v1.pk8 sslpassword=sesame                      | /CN=certified
          sslkey=./rsa.p12 sslpassword=sesame                         | /CN=certified
          sslkey=./rsa-aes.key                                        | Give its password as sslpassword
          sslkey=./rsa-aes.key sslpassword=wrong                      | sslpassword does not open
          sslkey=./rsa-old-des3.key sslpassword=wrong                 | sslpassword does not open
          sslkey=./ec.key                                             | is not the certificate's
          sslkey=./shared.key                                         | mode 0600
          sslkey=./absent.key                                         | Cannot read
          sslkey=./rsa.key sslrootcert=system SSL_CERT_FILE=./root.crt | /CN=certified
          sslkey=./rsa.key sslrootcert=system                         | PKIX
          sslkey=./rsa.key sslcertmode=require                        | /CN=certified
          sslkey=./rsa.key sslcertmode=disable                        | requires a valid client certificate
          sslkey=./rsa.key PGSSLCERTMODE=disable user=anyhow          | TLSv1.3 anonymous
          sslcert=./absent.crt sslcertmode=require user=anyhow        | Cannot read
          sslcertmode=require user=anyhow host=./                     | needs TLS
          """)
  void sendsTheClientsCertificate(String settings, String outcome) throws Exception {
    assertThat(connect("user=certified ~postgresql.crt=./rsa.crt " + settings)).contains(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PGREQUIRESSL=1 sslrootcert=./other.crt              | PKIX
          PGREQUIRESSL=0 sslrootcert=./other.crt              | connected unencrypted
          PGREQUIRESSL=1 PGSSLMODE=disable                    | connected unencrypted
          requiressl=1 PGSSLMODE=disable                      | connected TLS
          requiressl=1 sslrootcert=./other.crt                | PKIX
          ssl_min_protocol_version=TLSv1.3                    | connected TLSv1.3
          PGSSLMAXPROTOCOLVERSION=tlsv1.2                     | connected TLSv1.2
          ssl_max_protocol_version=TLSv1.1                    | is below
          sslsni=0                                            | connected TLS
          sslnegotiation=direct sslmode=require               | connected TLS
          sslnegotiation=direct                               | needs sslmode=require
          channel_binding=require                             | connected TLS
          channel_binding=require sslmode=disable             | SSL is not in use
          require_auth=md5                                    | not allowed
          gssencmode=require host=./                          | needs TCP
          PGREQUIREPEER=someone host=./                       | not supported
          PGGSSDELEGATION=1                                   | not supported
          PGMINPROTOCOLVERSION=3.2                            | not supported
          sslmode=require                                     | TLSv1.3 anonymous Pacific/Chatham
          sslmode=require sslnegotiation=direct               | TLSv1.3 anonymous Pacific/Chatham
          host=./                                             | unencrypted anonymous Pacific/Chatham
          """)
  void honoursOrRefusesEachOtherSetting(String settings, String outcome) throws Exception {
    assertThat(connect("user=anyhow " + settings)).contains(outcome);
  }

  @ParameterizedTest
  @CsvSource({
    "sslmode=require&sslfactory=org.postgresql.ssl.NonValidatingFactory, TLSv1.3 anonymous Pacific/Chatham",
    "sslmode=require&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory, PKIX",
    "socketFactory=no.Such, connection attempt failed"
  })
  void usesTheFactoriesOfAJdbcUrl(String query, String outcome) {
    String url = "jdbc:postgresql://localhost/?user=anyhow&" + query;
    assertThat(connect(url, environment())).contains(outcome);
  }

  @Test
  void refusesAServerThatAsksForNoCertificateWhereOneIsRequired() throws Exception {
    restartTrusting("");
    try {
      assertThat(connect("user=anyhow sslcert=./rsa.crt sslkey=./rsa.key sslcertmode=require"))
          .contains("the server asked for no certificate");
    } finally {
      restartTrusting(folder.resolve("root.crt").toString());
    }
  }

  private static void restartTrusting(String roots) throws Exception {
    database.execute("ALTER SYSTEM SET ssl_ca_file = '" + roots + "'");
    server.crashAndRestart();
  }

  private Map<String, String> environment() {
    return new HashMap<>(
        Map.of(
            "HOME", home.toString(),
            "PGHOST", "localhost",
            "PGPORT", Integer.toString(database.port()),
            "PGDATABASE", database.name(),
            "PGPASSWORD", "p"));
  }

  private String connect(String settings) throws Exception {
    Map<String, String> environment = environment();
    Path defaults = Files.createDirectory(home.resolve(".postgresql"));
    var db = new StringBuilder();
    for (String setting : settings.split(" +", -1)) {
      String[] sides = setting.replace("./", folder + "/").split("=", 2);
      if (setting.startsWith("~")) {
        Files.copy(Path.of(sides[1]), defaults.resolve(sides[0].substring(1)));
      } else if (sides[0].matches("[A-Z_]+")) {
        environment.put(sides[0], sides[1]);
      } else if (!setting.isEmpty()) {
        db.append(sides[0]).append("='").append(sides[1]).append("' ");
      }
    }
    return connect(db.toString(), environment);
  }

  private static String connect(String db, Map<String, String> environment) {
    try (Connection connection =
            ConnectionSettings.resolve(db, environment).dataSource().getConnection();
        var rows = connection.createStatement().executeQuery(SESSION)) {
      rows.next();
      return rows.getString(1);
    } catch (SQLException | IllegalArgumentException e) {
      return e.toString();
    }
  }
}
