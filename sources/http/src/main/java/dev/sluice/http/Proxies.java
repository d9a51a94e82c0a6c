package dev.sluice.http;

import dev.sluice.spi.StoreException;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections by way of the proxies in {@code http_proxy}, {@code https_proxy}, {@code
 * all_proxy} and {@code no_proxy}, as curl does. Where these name none, the JVM's settings apply.
 */
public final class Proxies {
  private final Map<String, String> environment;

  /** The JDK shares a connection only among requests with the very same authenticator. */
  private final Map<Credentials, Authenticator> logins = new ConcurrentHashMap<>();

  Proxies(Map<String, String> environment) {
    this.environment = environment;
  }

  public static Proxies fromEnvironment() {
    return new Proxies(System.getenv());
  }

  /** Returns a connection that has not yet been made. */
  public HttpURLConnection open(URI address) throws IOException {
    URL url = address.toURL();
    int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
    if (variable("no_proxy").filter(list -> NoProxy.holds(list, url.getHost(), port)).isPresent()) {
      return (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    }
    Optional<String> named = variable(url.getProtocol() + "_proxy").or(() -> variable("all_proxy"));
    return named.isEmpty()
        ? (HttpURLConnection) url.openConnection()
        : through(parse(named.get()), url);
  }

  private Optional<String> variable(String name) {
    return Stream.of(name, name.toUpperCase(Locale.ROOT))
        .map(spelling -> environment.getOrDefault(spelling, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  private static Location parse(String text) throws StoreException {
    Location proxy;
    try {
      proxy = Location.parse(text.contains("://") ? text : "http://" + text);
    } catch (StoreException e) {
      throw StoreException.refused(
          "the proxy in the environment is not a valid address", e.wayOut());
    }
    boolean socks = proxy.scheme().startsWith("socks5") && proxy.credentials() == null;
    if (!socks && !proxy.scheme().equals("http")) {
      throw StoreException.refused(
          "the proxy " + proxy + " is of a kind that Java cannot use",
          "Name an http:// proxy, or a socks5:// one that needs no password.");
    }
    return proxy;
  }

  private HttpURLConnection through(Location proxy, URL url) throws IOException {
    Proxy.Type type = proxy.scheme().equals("http") ? Proxy.Type.HTTP : Proxy.Type.SOCKS;
    var place = InetSocketAddress.createUnresolved(proxy.host(), proxy.port());
    var connection = (HttpURLConnection) url.openConnection(new Proxy(type, place));
    Credentials credentials = proxy.credentials();
    if (credentials != null && url.getProtocol().equals("http")) {
      connection.setRequestProperty("Proxy-Authorization", credentials.basic());
    } else if (credentials != null) {
      connection.setAuthenticator(logins.computeIfAbsent(credentials, ProxyLogin::new));
    }
    return connection;
  }

  /** Answers a tunnel's challenge. A header would go through the tunnel to the server. */
  private static final class ProxyLogin extends Authenticator {
    private final Credentials credentials;

    ProxyLogin(Credentials credentials) {
      this.credentials = credentials;
    }

    @Override
    protected @Nullable PasswordAuthentication getPasswordAuthentication() {
      return getRequestorType() == RequestorType.PROXY
          ? new PasswordAuthentication(credentials.user(), credentials.password().toCharArray())
          : null;
    }
  }
}
