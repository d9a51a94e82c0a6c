package dev.sluice.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads libpq's URIs and JDBC URLs. {@link java.net.URI} cannot: they may list several hosts. */
final class UriSyntax {
  private static final String JDBC_PREFIX = "jdbc:postgresql:";
  private static final Pattern ANY_SCHEME = Pattern.compile("\\s*(jdbc:|[\\w+.-]+:/)");
  private static final Pattern URI =
      Pattern.compile(
          "postgres(?:ql)?://(?:(?<user>[^:@/]*)(?::(?<password>[^@/]*))?@)?"
              + "(?<hosts>[^@/?]*)(?:/(?<database>[^@?]*))?(?:\\?(?<query>.*))?");
  private static final Pattern JDBC_URL =
      Pattern.compile(
          JDBC_PREFIX + "(?://(?<hosts>[^@/?]*))?/?(?<database>[^@/?]*)(?:\\?(?<query>.*))?");
  private static final Pattern HOST =
      Pattern.compile("(?:\\[(?<ipv6>[^\\]]+)]|(?<name>[^\\[:]*))(?::(?<port>\\d*))?");

  private final Parameters parameters = new Parameters();
  private final boolean jdbc;

  private UriSyntax(boolean jdbc) {
    this.jdbc = jdbc;
  }

  /** Any scheme counts: a foreign URI taken for a database name would show its password. */
  static boolean looksLikeUri(String text) {
    return ANY_SCHEME.matcher(text).lookingAt();
  }

  static Parameters parse(String text) {
    var syntax = new UriSyntax(text.startsWith(JDBC_PREFIX));
    syntax.read(text);
    return syntax.parameters;
  }

  private void read(String text) {
    Matcher parts = (jdbc ? JDBC_URL : URI).matcher(text);
    if (!parts.matches()) {
      throw malformed();
    }
    if (jdbc) {
      parameters.set(Keyword.HOST, "localhost");
    } else {
      setIfPresent(Keyword.USER, group(parts, "user"));
      setIfPresent(Keyword.PASSWORD, group(parts, "password"));
    }
    readHosts(group(parts, "hosts"));
    setIfPresent(Keyword.DBNAME, group(parts, "database"));
    for (String pair : group(parts, "query").split("&", -1)) {
      if (!pair.isEmpty()) {
        readParameter(pair);
      }
    }
  }

  private void readHosts(String list) {
    var hosts = new StringJoiner(",");
    var ports = new StringJoiner(",");
    for (String entry : list.split(",", -1)) {
      Matcher host = HOST.matcher(entry);
      if (!host.matches()) {
        throw malformed();
      }
      hosts.add(group(host, "ipv6") + group(host, "name"));
      ports.add(group(host, "port"));
    }
    setIfPresent(Keyword.HOST, hosts.toString());
    setIfPresent(Keyword.PORT, ports.toString());
  }

  private void readParameter(String pair) {
    String[] sides = pair.split("=", 2);
    if (sides.length < 2 && !jdbc) {
      throw malformed();
    }
    String name = decode(sides[0]);
    String value = sides.length < 2 ? "" : decode(sides[1]);
    if (jdbc) {
      readDriverProperty(name, value);
    } else if (name.equals("ssl") && value.equals("true")) {
      parameters.set(Keyword.SSLMODE, "require");
    } else {
      parameters.set(name, value);
    }
  }

  private void readDriverProperty(String name, String value) {
    Keyword keyword = Keyword.forDriverProperty(name);
    if (keyword != null) {
      parameters.set(keyword, value);
    } else if (name.equals("ssl")) {
      boolean on = value.isEmpty() || Boolean.parseBoolean(value);
      if (on && parameters.get(Keyword.SSLMODE) == null) {
        parameters.set(Keyword.SSLMODE, "verify-full"); // The driver is stricter than libpq here.
      }
    } else if (name.equals("requiressl")) {
      parameters.set(name, value);
    } else if (name.equals("targetServerType")) {
      parameters.set(Keyword.TARGET_SESSION_ATTRS, value);
    } else {
      parameters.setDriverProperty(name, value);
    }
  }

  private void setIfPresent(Keyword keyword, String encoded) {
    if (!encoded.isEmpty()) {
      parameters.set(keyword, decode(encoded));
    }
  }

  // The decoder's exception quotes the text, which may be a password.
  @SuppressWarnings("UnusedException")
  private String decode(String encoded) {
    if (encoded.contains("%00")) {
      throw malformed();
    }
    try {
      return URLDecoder.decode(jdbc ? encoded : encoded.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private IllegalArgumentException malformed() {
    String form =
        jdbc
            ? "jdbc:postgresql://host:port/database?key=value"
            : "postgres://user:password@host:port/database?key=value";
    return new IllegalArgumentException(
        "The connection URI is malformed. Write "
            + form
            + ", and percent-encode any @ / ? & or % inside a part.");
  }

  private static String group(Matcher matcher, String name) {
    String text = matcher.group(name);
    return text == null ? "" : text;
  }
}
