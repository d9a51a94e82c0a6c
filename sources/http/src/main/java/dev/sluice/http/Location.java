package dev.sluice.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.StoreException;
import java.net.IDN;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An address as people paste it, and as servers redirect to it. {@link URI} refuses spaces,
 * brackets and underscores in hosts, and its errors quote the secrets.
 *
 * @param path escaped, and never empty
 * @param query escaped, with its question mark; or empty
 */
record Location(
    String scheme,
    @Nullable Credentials credentials,
    String host,
    int port,
    String path,
    String query) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?<scheme>\\w+)://(?:(?<user>[^/?#]*)@)?(?<host>\\[[\\p{XDigit}:.]+]|[\\p{L}\\p{N}_.-]+)"
              + "(?::(?<port>\\d{1,5})?)?(?<path>/[^?#]*)?(?<query>\\?[^#]*)?(?:#.*)?");
  private static final Pattern ILLEGAL =
      Pattern.compile("[^\\w\\-.~!$&'()*+,;=:@/?%]|%(?!\\p{XDigit}{2})");
  private static final HexFormat ESCAPES = HexFormat.of().withPrefix("%").withUpperCase();

  static Location parse(String address) throws StoreException {
    Matcher parts = FORM.matcher(address.strip());
    if (!parts.matches()) {
      throw invalid();
    }
    String scheme = parts.group("scheme").toLowerCase(Locale.ROOT);
    int port =
        parts.group("port") == null ? usualPort(scheme) : Integer.parseInt(parts.group("port"));
    if (port > 0xFFFF) {
      throw invalid();
    }
    String user = parts.group("user");
    try {
      return new Location(
          scheme,
          user == null ? null : Credentials.parse(user),
          IDN.toASCII(parts.group("host")).toLowerCase(Locale.ROOT),
          port,
          escaped(requireNonNullElse(parts.group("path"), "/")),
          escaped(requireNonNullElse(parts.group("query"), "")));
    } catch (IllegalArgumentException _) {
      throw invalid();
    }
  }

  private static StoreException invalid() {
    return StoreException.refused(
        "its host or port is not valid", "In a password, write / as %2F, ? as %3F and # as %23.");
  }

  private static int usualPort(String scheme) {
    return scheme.equals("https") ? 443 : scheme.startsWith("socks") ? 1080 : 80;
  }

  private static String escaped(String text) {
    return ILLEGAL
        .matcher(text)
        .replaceAll(found -> ESCAPES.formatHex(found.group().getBytes(UTF_8)));
  }

  /** Returns where a redirect leads. Credentials go along only to the server that they are for. */
  Location redirectedTo(String reference) throws StoreException {
    Location next = parse(absolute(reference));
    if (!next.scheme.equals("https") && !next.scheme.equals(scheme)) {
      throw StoreException.refused(
          "the server redirects from " + scheme + " to " + next.name(),
          next.scheme.equals("http") ? "To read it unencrypted, give that address." : "");
    }
    boolean secured = port == 80 && next.port == 443 && next.scheme.equals("https");
    boolean same = next.host.equals(host) && (next.origin().equals(origin()) || secured);
    return same && next.credentials == null
        ? new Location(next.scheme, credentials, host, next.port, next.path, next.query)
        : next;
  }

  private String absolute(String reference) throws StoreException {
    if (reference.matches("(?s)\\w+://.*")) {
      return reference;
    } else if (reference.startsWith("//")) {
      return scheme + ":" + reference;
    } else if (reference.startsWith("?")) {
      return origin() + path + reference;
    }
    try {
      return uri().resolve(new URI(escaped(reference.split("#", -1)[0]))).toString();
    } catch (URISyntaxException _) {
      throw StoreException.refused("the server redirects to an address that is not valid", "");
    }
  }

  private String origin() {
    return scheme + "://" + host + (port == usualPort(scheme) ? "" : ":" + port);
  }

  /** Returns what to request, which has no credentials. */
  URI uri() {
    return URI.create(origin() + path + query);
  }

  /** Returns what may be shown. */
  String name() {
    return origin() + (path.endsWith("/") ? path.substring(0, path.length() - 1) : path);
  }

  @Override
  public String toString() {
    return name();
  }
}
