package dev.sluice.connect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns libpq's settings into the driver properties that all endpoints share. */
final class DriverProperties {
  private static final String DEFAULT_TIMEOUT_SECONDS = "10";

  private DriverProperties() {}

  static Map<String, String> of(
      Parameters parameters, SessionOptions session, Environment environment) {
    refuseChecksThatWouldBeSkipped(parameters);
    Map<String, String> properties = new HashMap<>();
    properties.put("ApplicationName", parameters.get(Keyword.FALLBACK_APPLICATION_NAME, "sluice"));
    // Puts the application name in the start-up message, which saves a SET.
    properties.put("assumeMinServerVersion", "10");
    // PgBouncer in transaction mode keeps no named statements.
    properties.put("prepareThreshold", "0");
    properties.put("tcpKeepAlive", "" + !parameters.get(Keyword.KEEPALIVES, "1").equals("0"));

    for (Keyword keyword : Keyword.values()) {
      String value = parameters.get(keyword);
      if (keyword.driverProperty != null && value != null) {
        properties.put(keyword.driverProperty, value);
      }
    }
    properties.remove("options");
    if (!session.forServer().isEmpty()) {
      properties.put("options", session.forServer());
    }
    int timeout = connectTimeoutSeconds(parameters);
    properties.put("connectTimeout", Integer.toString(timeout));
    properties.put("sslResponseTimeout", Integer.toString(timeout * 1000));
    properties.putAll(Tls.driverProperties(parameters, environment));
    properties.putAll(parameters.driverProperties());
    if (!properties.getOrDefault("socketTimeout", "0").matches("\\d{1,6}")) {
      throw new IllegalArgumentException("socketTimeout must be a whole number of seconds.");
    }
    return properties;
  }

  /** The driver's {@code targetServerType} for each pass over the endpoints. */
  static List<String> serverTypes(Parameters parameters) {
    return switch (parameters.get(Keyword.TARGET_SESSION_ATTRS, "any")) {
      case "any" -> List.of("any");
      case "read-write", "primary", "master" -> List.of("primary");
      case "read-only", "standby", "secondary", "slave" -> List.of("secondary");
      case "prefer-standby", "preferSecondary", "preferSlave" -> List.of("secondary", "any");
      case "preferPrimary" -> List.of("primary", "any");
      default ->
          throw new IllegalArgumentException(
              "target_session_attrs must be one of: any, read-write, read-only, primary, standby,"
                  + " prefer-standby.");
    };
  }

  private static int connectTimeoutSeconds(Parameters parameters) {
    String text = parameters.get(Keyword.CONNECT_TIMEOUT, DEFAULT_TIMEOUT_SECONDS).strip();
    if (!text.matches("-?\\d{1,6}")) {
      throw new IllegalArgumentException("connect_timeout must be a whole number of seconds.");
    }
    return Math.max(0, Integer.parseInt(text));
  }

  private static void refuseChecksThatWouldBeSkipped(Parameters parameters) {
    for (Keyword keyword : List.of(Keyword.SSLCRL, Keyword.SSLCRLDIR, Keyword.REQUIREPEER)) {
      if (parameters.get(keyword) != null) {
        throw new IllegalArgumentException(
            keyword + " (" + keyword.variable + ") is not supported by the JDBC driver.");
      }
    }
    // The JDK's own minimum is 1.2, and the driver cannot raise it.
    parameters.choice(Keyword.SSL_MIN_PROTOCOL_VERSION, "TLSv1.2", "TLSv1", "TLSv1.1", "TLSv1.2");
  }
}
