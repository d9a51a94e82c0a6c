package dev.sluice.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.SSLException;
import org.postgresql.Driver;

/** Everything that the driver needs to connect to one endpoint. */
final class Route {
  private static final String NO_ACCESS_RULE = "28000";

  private final String url;
  private final Map<String, String> properties;

  private Route(String url, Map<String, String> properties) {
    this.url = url;
    this.properties = Map.copyOf(properties);
  }

  static Route to(Endpoint endpoint, String database, Map<String, String> properties) {
    // The driver logs its URL, so every setting goes in the properties.
    return new Route(
        "jdbc:postgresql://" + endpoint.authority() + "/" + URLEncoder.encode(database, UTF_8),
        properties);
  }

  Route with(Map<String, String> overrides) {
    Map<String, String> merged = new HashMap<>(properties);
    merged.putAll(overrides);
    return new Route(url, merged);
  }

  Connection connect() throws SQLException {
    try {
      return attempt();
    } catch (SQLException e) {
      if (!"prefer".equals(properties.get("sslmode")) || !(e.getCause() instanceof SSLException)) {
        throw e;
      }
      return connectWithoutTls(e);
    }
  }

  /** What libpq does under {@code sslmode=prefer} when the handshake fails. */
  private Connection connectWithoutTls(SQLException tlsFailure) throws SQLException {
    try {
      return with(Map.of("sslmode", "disable")).attempt();
    } catch (SQLException e) {
      boolean serverWantsTls = NO_ACCESS_RULE.equals(e.getSQLState());
      SQLException cause = serverWantsTls ? tlsFailure : e;
      cause.addSuppressed(serverWantsTls ? e : tlsFailure);
      throw cause;
    }
  }

  private Connection attempt() throws SQLException {
    var attempt = new Properties();
    attempt.putAll(properties);
    SocketFactories.install(attempt);
    if (!properties.containsKey("password")) {
      attempt.putIfAbsent("authenticationPluginClassName", MissingPassword.Plugin.class.getName());
    }
    // connectTimeout ends with the TCP handshake, and loginTimeout would leave a thread behind on
    // a silent server. A read timeout bounds the rest of the start-up, and is then lifted.
    attempt.setProperty("socketTimeout", attempt.getProperty("connectTimeout"));
    Connection connection = new Driver().connect(url, attempt);
    int socketTimeout = Integer.parseInt(properties.getOrDefault("socketTimeout", "0"));
    connection.setNetworkTimeout(Runnable::run, socketTimeout * 1000);
    return connection;
  }
}
