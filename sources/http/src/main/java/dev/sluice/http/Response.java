package dev.sluice.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.AbortableBody;
import dev.sluice.spi.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The status and headers of an answer to a GET, with its body still to come. */
record Response(Location location, HttpURLConnection connection, int status) {
  private static final int MOST_REDIRECTS = 20;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Pattern NO_TUNNEL = Pattern.compile("^Unable to tunnel.*HTTP/\\S+ (\\d{3})");

  /** Follows redirects itself, since the JDK would not from HTTP to HTTPS. */
  static Response to(Location first, Map<String, String> headers, Proxies proxies)
      throws IOException {
    Location location = first;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      Response response = send(location, headers, proxies);
      Optional<String> next = response.header("Location");
      if (!REDIRECTS.contains(response.status) || next.isEmpty()) {
        return response;
      }
      response.discard();
      // Headers are read as Latin-1, and servers write addresses in UTF-8.
      location = location.redirectedTo(new String(next.get().getBytes(ISO_8859_1), UTF_8));
    }
    throw StoreException.refused("the server redirects more than " + MOST_REDIRECTS + " times", "");
  }

  private static Response send(Location location, Map<String, String> headers, Proxies proxies)
      throws IOException {
    HttpURLConnection connection = proxies.open(location.uri());
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("User-Agent", "sluice");
    connection.setRequestProperty("Accept", "*/*");
    // What is compressed on the way has neither a length nor ranges.
    connection.setRequestProperty("Accept-Encoding", "identity");
    headers.forEach(connection::setRequestProperty);
    Credentials credentials = location.credentials();
    if (credentials != null) {
      connection.setRequestProperty("Authorization", credentials.basic());
    }
    try {
      // Asking for the status would connect a second time after a failure.
      connection.connect();
      return new Response(location, connection, connection.getResponseCode());
    } catch (IOException e) {
      connection.disconnect();
      Matcher tunnel = NO_TUNNEL.matcher(String.valueOf(e.getMessage()));
      if (tunnel.find()) {
        throw Status.failure("the proxy", Integer.parseInt(tunnel.group(1)), Duration.ZERO);
      }
      throw withoutQuery(e, location);
    }
  }

  /** The JDK quotes the address in some messages. */
  private static IOException withoutQuery(IOException e, Location location) {
    String message = String.valueOf(e.getMessage());
    return location.query().isEmpty() || !message.contains(location.query())
        ? e
        : new IOException(message.replace(location.query(), ""));
  }

  Optional<String> header(String name) {
    return Optional.ofNullable(connection.getHeaderField(name)).map(String::strip);
  }

  boolean has(String header, String word) {
    return header(header).filter(text -> text.toLowerCase(Locale.ROOT).contains(word)).isPresent();
  }

  boolean isChunked() {
    return has("Transfer-Encoding", "chunked");
  }

  OptionalLong length() {
    long length = status == 204 ? 0 : isChunked() ? -1 : connection.getContentLengthLong();
    return length < 0 ? OptionalLong.empty() : OptionalLong.of(length);
  }

  /** Returns how long after the time in a header the server answered, or else zero. */
  Duration since(String header) {
    long now = connection.getHeaderFieldDate("Date", System.currentTimeMillis());
    return Duration.ofMillis(now - connection.getHeaderFieldDate(header, now));
  }

  /** Gives up the connection, and returns what the status means. */
  StoreException failure(boolean redirected) {
    Duration pause =
        header("Retry-After")
            .filter(text -> text.matches("\\d{1,9}"))
            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
            .orElseGet(() -> since("Retry-After").negated());
    discard();
    String server = status == 407 ? "the proxy" : redirected ? location.name() : "the server";
    return Status.failure(server, status, pause);
  }

  void discard() {
    connection.disconnect();
  }

  InputStream body() throws IOException {
    return new AbortableBody(connection.getInputStream(), this::discard);
  }
}
