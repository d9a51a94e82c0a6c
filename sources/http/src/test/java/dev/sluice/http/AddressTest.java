package dev.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.spi.StoreException;
import dev.sluice.testing.FileServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Credentials, redirects, and what is shown of an address. */
final class AddressTest extends ServerFixture {
  private String withSecrets(String file) {
    return server.addressOf(file).replace("//", "//me:hunter2@") + "?token=hunter2";
  }

  @Test
  void credentialsFollowARedirectOnlyOnTheirOwnServer() throws IOException {
    write("in.csv", csv(1, 2));
    try (FileServer other = FileServer.of(folder)) {
      server.onRequest(exchange ->
          exchange.redirect(exchange.number() == 1 ? "../b/moved" : other.addressOf("in.csv")));
      loader(withSecrets("a/in.csv")).run();
      assertThat(other.exchanges().getFirst().header("Authorization")).isEmpty();
    }
    assertLoaded(csv(1, 2));
    assertThat(server.exchanges())
        .allMatch(exchange ->
            exchange.header("Authorization").orElseThrow().equals("Basic bWU6aHVudGVyMg=="))
        .map(exchange -> exchange.target().toString())
        .containsExactly("/a/in.csv?token=hunter2", "/b/moved");
  }

  @Test
  void asksAgainWhereAnExpiredRedirectLeads() throws IOException {
    write("in.csv", csv(1, ROWS));
    server.onRequest(exchange -> {
      switch (exchange.number()) {
        case 1, 4 -> exchange.redirect("/in.csv?sig=" + exchange.number());
        case 2 -> exchange.cutAfter(1_000_000);
        case 3 -> exchange.answer(403, "");
        default -> {}
      }
    });
    loaderOf("latest").run();
    assertLoaded(csv(1, ROWS));
    assertThat(server.exchanges())
        .map(exchange -> exchange.target().toString())
        .containsExactly("/latest", "/in.csv?sig=1", "/in.csv?sig=1", "/latest", "/in.csv?sig=4");
  }

  @Test
  void stopsALoopOfRedirects() {
    server.onRequest(exchange -> exchange.redirect("/again"));
    assertThat(failure(loaderOf("in.csv"))).contains("redirects more than 20 times");
  }

  @Test
  void noFailureShowsASecret() throws IOException {
    write("bad.csv", "id,note\nx,y\n");
    server.onRequest(exchange -> {
      switch (exchange.target().getPath()) {
        case "/busy" -> exchange.answer(500, "hunter2");
        case "/moved" -> exchange.redirect("/gone?sig=hunter2");
        case "/cut" -> exchange.cutAfter(-1);
        default -> {}
      }
    });
    for (String address :
        List.of(
            withSecrets("gone"),
            withSecrets("busy"),
            withSecrets("moved"),
            withSecrets("cut"),
            withSecrets("bad.csv"),
            withSecrets("bad.csv").replace("hunter2@", "hunter2/x@"))) {
      var trace = new StringWriter();
      catchThrowable(loader(address)::run).printStackTrace(new PrintWriter(trace));
      assertThat(trace.toString()).doesNotContain("hunter2");
    }
    assertThat(notices).isNotEmpty().noneMatch(notice -> notice.contains("hunter2"));
  }

  @Test
  void noRejectShowsASecret() throws IOException {
    write("in.csv", "id,note\n1,a\nx,b\n");
    Path rejects = folder.resolve("rejects.csv");
    loader(withSecrets("in.csv")).maxErrors(1).rejects(rejects).run();
    assertThat(Files.readString(folder.resolve("rejects.csv.reasons.jsonl")))
        .contains(server.addressOf("in.csv"))
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HTTP://Files.TEST:80/a b/é.csv#top | http://files.test/a%20b/%C3%A9.csv
          https://my_host.test?ids[]=1&p=5%  | https://my_host.test/?ids%5B%5D=1&p=5%25
          http://me:p@ss@[::1]:8080/a%2Fb    | http://[::1]:8080/a%2Fb
          http://bücher.test/$1              | http://xn--bcher-kva.test/$1
          """)
  void takesAnAddressAsItIsPasted(String given, String requested) throws StoreException {
    assertThat(Location.parse(given).uri()).hasToString(requested);
  }

  @ParameterizedTest
  @CsvSource({
    "c.csv, http://files.test/a/c.csv, true",
    "?page=2, http://files.test/a/b?page=2, true",
    "https://files.test/x, https://files.test/x, true",
    "//files.test:81/x, http://files.test:81/x, false",
    "https://cdn.files.test/x, https://cdn.files.test/x, false"
  })
  void resolvesARedirect(String reference, String next, boolean keepsCredentials)
      throws StoreException {
    Location location =
        Location.parse("http://me:a+b%2F%@files.test/a/b?x").redirectedTo(reference);
    assertThat(location.uri()).hasToString(next);
    assertThat(location.credentials())
        .isEqualTo(keepsCredentials ? new Credentials("me", "a+b/%") : null);
  }

  @Test
  void aRedirectStaysEncrypted() {
    assertThatThrownBy(
            () -> Location.parse("https://files.test/").redirectedTo("http://files.test/x?secret"))
        .hasMessage("the server redirects from https to http://files.test/x");
  }
}
