package dev.sluice.connect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns libpq's settings into the driver properties for one endpoint. */
final class DriverProperties {
  private static final String DEFAULT_TIMEOUT_SECONDS = "10";

  private DriverProperties() {}

  static Map<String, String> of(
      Endpoint endpoint, Parameters parameters, SessionOptions session, Environment environment) {
    refuseWhatWouldBeSkipped(endpoint, parameters);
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
    properties.putAll(Tls.driverProperties(endpoint, parameters, environment));
    properties.putAll(parameters.driverProperties());
    if (endpoint.isSocket()) {
      properties.putAll(UnixSockets.driverProperties(endpoint));
    }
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

  private static void refuseWhatWouldBeSkipped(Endpoint endpoint, Parameters parameters) {
    parameters.choice(Keyword.CHANNEL_BINDING, "prefer", "disable", "prefer", "require");
    String gss =
        parameters.choice(Keyword.GSSENCMODE, "allow", "disable", "allow", "prefer", "require");
    if (gss.equals("require") && endpoint.isSocket()) {
      throw new IllegalArgumentException("gssencmode=require needs TCP, not a Unix socket.");
    } else if (gss.equals("require")
        && parameters.get(Keyword.SSLNEGOTIATION, "").equals("direct")) {
      throw unsupported(Keyword.SSLNEGOTIATION, "direct together with gssencmode=require");
    } else if (parameters.get(Keyword.REQUIREPEER) != null && endpoint.isSocket()) {
      throw unsupported(Keyword.REQUIREPEER, "a check of the socket's owner");
    } else if (parameters.get(Keyword.GSSDELEGATION, "0").startsWith("1")) {
      throw unsupported(Keyword.GSSDELEGATION, "delegation");
    } else if (!parameters.get(Keyword.MIN_PROTOCOL_VERSION, "3.0").equals("3.0")) {
      throw unsupported(Keyword.MIN_PROTOCOL_VERSION, "a minimum other than 3.0");
    }
  }

  private static IllegalArgumentException unsupported(Keyword keyword, String what) {
    return new IllegalArgumentException(
        "%s (%s): %s is not supported by the JDBC driver."
            .formatted(keyword, keyword.variable, what));
  }
}
