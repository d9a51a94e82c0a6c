package dev.sluice.http;

import dev.sluice.spi.StoreException;
import java.time.Duration;

/** What a status that brings no file means. The server's own words may hold the query. */
final class Status {
  private Status() {}

  static StoreException failure(String server, int status, Duration pause) {
    if (status < 0) {
      return StoreException.refused(server + " does not speak HTTP", "");
    }
    String reason = (server + " answered " + status + " " + phrase(status)).strip();
    return switch (status) {
      case 404, 410 -> StoreException.missing(reason);
      case 401 ->
          StoreException.refused(
              reason,
              "Check the credentials, which go in the address: https://USER:PASSWORD@HOST/PATH.");
      case 407 ->
          StoreException.refused(
              reason, "Check the credentials in its variable: http://USER:PASSWORD@HOST:PORT.");
      case 202 -> StoreException.refused(reason, "Run this again once the file is ready.");
      case 501, 505 -> StoreException.refused(reason, "");
      case 408, 429 -> StoreException.busy(reason, pause);
      default ->
          status >= 500 ? StoreException.busy(reason, pause) : StoreException.refused(reason, "");
    };
  }

  private static String phrase(int status) {
    return switch (status) {
      case 202 -> "Accepted";
      case 400 -> "Bad Request";
      case 401 -> "Unauthorized";
      case 403 -> "Forbidden";
      case 404 -> "Not Found";
      case 405 -> "Method Not Allowed";
      case 407 -> "Proxy Authentication Required";
      case 408 -> "Request Timeout";
      case 410 -> "Gone";
      case 429 -> "Too Many Requests";
      case 500 -> "Internal Server Error";
      case 502 -> "Bad Gateway";
      case 503 -> "Service Unavailable";
      case 504 -> "Gateway Timeout";
      default -> "";
    };
  }
}
