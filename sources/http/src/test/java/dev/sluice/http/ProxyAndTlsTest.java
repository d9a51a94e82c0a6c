package dev.sluice.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.spi.StoreException;
import dev.sluice.spi.Transfer;
import dev.sluice.testing.Exchange;
import dev.sluice.testing.FileServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every server and proxy here is the test's own, on loopback. */
final class ProxyAndTlsTest extends ServerFixture {
  private static final String LOGIN = "Basic bWU6c2VjcmV0";
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static SSLContext tls;

  private SSLSocketFactory usual;
  private FileServer secure;

  @BeforeAll
  static void makeCertificate(@TempDir Path keys) throws Exception {
    Path file = keys.resolve("keys.p12");
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass secret"
                .split(" ", -1)));
    command.addAll(List.of("-keystore", file.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
    var own = KeyManagerFactory.getInstance("PKIX");
    own.init(store, "secret".toCharArray());
    var trusted = TrustManagerFactory.getInstance("PKIX");
    trusted.init(store);
    tls = SSLContext.getInstance("TLS");
    tls.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
  }

  @BeforeEach
  void trustTheServer() throws IOException {
    usual = HttpsURLConnection.getDefaultSSLSocketFactory();
    HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
    secure = FileServer.of(folder, tls);
    write("small", "hello");
  }

  @AfterEach
  void trustItNoMore() throws IOException {
    HttpsURLConnection.setDefaultSSLSocketFactory(usual);
    secure.close();
  }

  @Test
  void followsARedirectToHttpsAndGoesOnAfterAStall() throws IOException {
    System.setProperty("sluice.transfer.timeout", "2");
    write("in.csv", csv(1, ROWS));
    server.onRequest(exchange -> exchange.redirect(secure.addressOf("in.csv")));
    secure.onRequest(
        exchange -> exchange.stallAfter(exchange.number() == 1 ? 1_000_000 : 1L << 40));
    loaderOf("in.csv").run();
    assertLoaded(csv(1, ROWS));
  }

  @Test
  void refusesAnUnknownCertificate() {
    HttpsURLConnection.setDefaultSSLSocketFactory(usual);
    assertThat(failure(loader(secure.addressOf("small")))).contains("not trusted", "trustStore");
    assertThat(notices).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"http_proxy", "HTTP_PROXY", "all_proxy"})
  void goesThroughTheProxy(String variable) throws IOException {
    try (FileServer proxy = FileServer.of(folder)) {
      String named = "me:secret@127.0.0.1:" + proxy.port();
      assertThat(read(server.addressOf("small"), Map.of(variable, named))).isEqualTo("hello");
      Exchange asked = proxy.exchanges().getFirst();
      assertThat(asked.target()).hasToString(server.addressOf("small"));
      assertThat(asked.header("Proxy-Authorization")).contains(LOGIN);
      assertThat(server.exchanges()).isEmpty();

      read(server.addressOf("small"), Map.of(variable, named, "NO_PROXY", "127.0.0.0/8"));
      assertThat(server.exchanges().getFirst().header("Proxy-Authorization")).isEmpty();
    }
  }

  @Test
  void logsInToATunnel() throws IOException {
    try (var proxy = new ServerSocket(0, 10, LOOPBACK)) {
      Thread.startVirtualThread(() -> tunnel(proxy));
      String place = "@127.0.0.1:" + proxy.getLocalPort();
      assertThatThrownBy(() ->
              read(secure.addressOf("small"), Map.of("https_proxy", "http://me:wrong" + place)))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("the proxy answered 407");
      assertThat(read(secure.addressOf("small"), Map.of("https_proxy", "http://me:secret" + place)))
          .isEqualTo("hello");
      assertThat(secure.exchanges().getFirst().header("Proxy-Authorization")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                   | a.test     | true
          x.test, .Files.test | files.test | true
          files.test          | a.files.test | true
          files.test          | myfiles.test | false
          files.test:80       | files.test | true
          files.test:81       | files.test | false
          192.0.2.0/25        | 192.0.2.127 | true
          192.0.2.0/25        | 192.0.2.128 | false
          ::1                 | [::1]      | true
          ',,'                | a.test     | false
          """)
  void readsTheExceptions(String list, String host, boolean holds) {
    assertThat(NoProxy.holds(list, host, 80)).isEqualTo(holds);
  }

  private static String read(String address, Map<String, String> environment) throws IOException {
    var store = new HttpStore(new Proxies(environment));
    try (Transfer transfer = store.file(address).fetch(0, Long.MAX_VALUE)) {
      return new String(transfer.body().readAllBytes(), UTF_8);
    }
  }

  /** Whatever it is asked for, it leads to the secure server. */
  private void tunnel(ServerSocket proxy) {
    while (!proxy.isClosed()) {
      try (Socket client = proxy.accept();
          Socket upstream = new Socket(LOOPBACK, secure.port())) {
        boolean known =
            new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .toList()
                .contains("Proxy-authorization: " + LOGIN);
        String answer =
            known
                ? "200 OK"
                : "407 No\r\nProxy-Authenticate: Basic realm=\"p\"\r\nConnection: close";
        client.getOutputStream().write(("HTTP/1.1 " + answer + "\r\n\r\n").getBytes(ISO_8859_1));
        if (known) {
          Thread.startVirtualThread(() -> copy(upstream, client));
          copy(client, upstream);
        }
      } catch (IOException expected) {
        // The test is over.
      }
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException expected) {
      // One side has hung up.
    }
  }
}
