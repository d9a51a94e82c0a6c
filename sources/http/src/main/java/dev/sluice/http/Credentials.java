package dev.sluice.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Base64;

/** The user and password in an address. */
record Credentials(String user, String password) {
  static Credentials parse(String text) {
    String[] parts = text.split(":", 2);
    return new Credentials(decoded(parts[0]), parts.length > 1 ? decoded(parts[1]) : "");
  }

  /** A plus, and a percent sign that begins no escape, stand for themselves. */
  private static String decoded(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** Returns the value of an authorization header. */
  String basic() {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return "(credentials)";
  }
}
