package dev.sluice.connect;

import java.util.ArrayList;
import java.util.List;

/**
 * One place where the server may be.
 *
 * @param host the name that the user knows it by
 * @param address what is dialled: the host, its {@code hostaddr}, or a socket's folder
 */
record Endpoint(String host, String address, int port) {
  private static final int DEFAULT_PORT = 5432;

  static List<Endpoint> listed(Parameters parameters) {
    List<String> hosts = parameters.list(Keyword.HOST);
    List<String> addresses = parameters.list(Keyword.HOSTADDR);
    List<String> ports = parameters.list(Keyword.PORT);
    int count = Math.max(1, Math.max(hosts.size(), addresses.size()));
    if (!hosts.isEmpty() && !addresses.isEmpty() && hosts.size() != addresses.size()) {
      throw new IllegalArgumentException("host and hostaddr must list equally many servers.");
    }
    if (ports.size() > 1 && ports.size() != count) {
      throw new IllegalArgumentException("Give one port, or one for each host.");
    }
    List<Endpoint> endpoints = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int port = parsePort(item(ports, ports.size() == 1 ? 0 : i));
      endpoints.add(of(item(hosts, i), item(addresses, i), port));
    }
    return endpoints;
  }

  boolean isSocket() {
    return address.startsWith("/");
  }

  List<String> passwordFileNames() {
    return UnixSockets.isUsualFolder(host) ? List.of(host, "localhost") : List.of(host);
  }

  /** The host and port of the driver's URL. For a socket, the factory overrides them. */
  String authority() {
    return bracketed(isSocket() ? "localhost" : address) + ":" + port;
  }

  @Override
  public String toString() {
    return bracketed(host) + ":" + port;
  }

  private static Endpoint of(String host, String hostaddr, int port) {
    String address = hostaddr.isEmpty() ? host : hostaddr;
    if (address.isEmpty()) {
      address = UnixSockets.findUsualFolder(port).orElse("localhost");
    } else if (address.startsWith("/")) {
      UnixSockets.requireSupport();
    } else if (!address.matches("[\\p{L}\\d._-]+|[\\p{XDigit}.]*:[\\p{XDigit}:.]+(%[\\w.-]+)?")) {
      throw new IllegalArgumentException(
          "host must be a name, an IP address or the absolute path of a socket's folder.");
    }
    return new Endpoint(host.isEmpty() ? address : host, address, port);
  }

  private static int parsePort(String text) {
    if (text.isEmpty()) {
      return DEFAULT_PORT;
    }
    int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    if (port < 1 || port > 65535) {
      throw new IllegalArgumentException("port must be a number from 1 to 65535.");
    }
    return port;
  }

  private static String item(List<String> list, int index) {
    return index < list.size() ? list.get(index).strip() : "";
  }

  private static String bracketed(String host) {
    return host.contains(":") ? "[" + host + "]" : host;
  }
}
