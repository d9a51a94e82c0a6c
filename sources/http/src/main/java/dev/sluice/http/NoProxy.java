package dev.sluice.http;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Locale;
import java.util.stream.Stream;

/** The list in {@code no_proxy}: domains with all below them, addresses, networks, or a star. */
final class NoProxy {
  private NoProxy() {}

  static boolean holds(String list, String host, int port) {
    return Stream.of(list.toLowerCase(Locale.ROOT).split("[,\\s]+", -1))
        .map(entry -> entry.replaceFirst("^(\\[.*]|[^:]*):" + port + "$", "$1"))
        .anyMatch(
            entry -> entry.equals("*") || isInDomain(host, entry) || isInNetwork(host, entry));
  }

  private static boolean isInDomain(String host, String entry) {
    String domain = entry.replaceFirst("^\\*?\\.", "");
    return host.equals(domain) || host.endsWith("." + domain);
  }

  private static boolean isInNetwork(String host, String entry) {
    String[] parts = entry.split("/", 2);
    try {
      byte[] address = InetAddress.ofLiteral(host).getAddress();
      byte[] network = InetAddress.ofLiteral(parts[0]).getAddress();
      int free = parts.length > 1 ? Byte.SIZE * network.length - Integer.parseInt(parts[1]) : 0;
      return address.length == network.length
          && new BigInteger(1, address).xor(new BigInteger(1, network)).bitLength() <= free;
    } catch (IllegalArgumentException _) {
      // One of them is a name.
      return false;
    }
  }
}
