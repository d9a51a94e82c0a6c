package dev.sluice.http;

import dev.sluice.spi.RemoteFile;
import dev.sluice.spi.Store;
import java.io.IOException;

/**
 * Reads {@code http://} and {@code https://} addresses.
 *
 * <p>It uses {@link java.net.HttpURLConnection}, which reads straight into the caller's buffer. The
 * JDK's newer client takes four times the CPU for the same bytes, and five times as long to start.
 */
public final class HttpStore implements Store {
  private final Proxies proxies;

  public HttpStore() {
    this(Proxies.fromEnvironment());
  }

  HttpStore(Proxies proxies) {
    this.proxies = proxies;
  }

  @Override
  public boolean serves(String scheme) {
    return scheme.equals("http") || scheme.equals("https");
  }

  @Override
  public RemoteFile file(String address) throws IOException {
    return new HttpFile(Location.parse(address), proxies);
  }
}
