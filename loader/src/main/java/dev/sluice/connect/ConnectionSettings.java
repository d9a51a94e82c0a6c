package dev.sluice.connect;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where and how to connect, worked out as psql does. Immutable. No password appears in its text or
 * in its exceptions.
 */
public final class ConnectionSettings {
  private final List<Route> routes;
  private final SessionOptions session;
  private final String description;

  private ConnectionSettings(List<Route> routes, SessionOptions session, String description) {
    this.routes = List.copyOf(routes);
    this.session = session;
    this.description = description;
  }

  /** As {@link #resolve(String, Map)}, with this process's environment. */
  public static ConnectionSettings resolve(@Nullable String db) {
    return resolve(db, System.getenv());
  }

  /**
   * Takes each setting from {@code db}, else the service file, else the PG* variables, else the
   * default. It reads files, and does not connect.
   *
   * @param db a {@code postgres://} URI, a {@code key=value} string, a JDBC URL, a database name,
   *     or null
   * @throws IllegalArgumentException with a message for the user, if a setting is wrong
   */
  public static ConnectionSettings resolve(@Nullable String db, Map<String, String> environment) {
    var surroundings = new Environment(environment);
    Parameters parameters = gather(db, surroundings);
    String user = parameters.get(Keyword.USER, System.getProperty("user.name"));
    parameters.set(Keyword.USER, user);
    String database = parameters.get(Keyword.DBNAME, user);
    if (UriSyntax.looksLikeUri(database)) {
      throw new IllegalArgumentException("dbname and PGDATABASE take a name, not a URI.");
    }
    List<Endpoint> endpoints = Endpoint.listed(parameters);
    var session = new SessionOptions(parameters.get(Keyword.OPTIONS, ""), surroundings);
    Path passwordFile =
        Path.of(parameters.get(Keyword.PASSFILE, surroundings.passwordFile().toString()));

    List<Route> routes = new ArrayList<>();
    for (String serverType : DriverProperties.serverTypes(parameters)) {
      for (Endpoint endpoint : endpoints) {
        Map<String, String> properties =
            DriverProperties.of(endpoint, parameters, session, surroundings);
        Route route =
            Route.to(endpoint, database, properties).with(Map.of("targetServerType", serverType));
        String stored =
            properties.containsKey("password")
                ? null
                : PasswordFile.find(passwordFile, endpoint, database, user);
        routes.add(stored == null ? route : route.with(Map.of("password", stored)));
      }
    }
    String hosts = endpoints.stream().map(Endpoint::toString).collect(joining(","));
    return new ConnectionSettings(routes, session, user + "@" + hosts + "/" + database);
  }

  /** Whether a connection failed because the server wants a password and none was given. */
  public static boolean needsPassword(SQLException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof MissingPassword) {
        return true;
      }
    }
    return false;
  }

  /**
   * A source that opens a new connection on every call. Its sessions have the time zone that psql's
   * would, not the JVM's.
   */
  public DataSource dataSource() {
    return new RoutedDataSource(routes, session.timeZone());
  }

  /**
   * The time zone that psql's session would get from PGTZ or {@code options}, in the server's
   * spelling.
   */
  public Optional<String> timeZone() {
    return Optional.ofNullable(session.timeZone());
  }

  /**
   * The DateStyle that psql's session would get from PGDATESTYLE or {@code options}, such as {@code
   * SQL, DMY}. It may name a style, an order or both. Connections do not have it: the driver
   * insists on ISO.
   */
  public Optional<String> dateStyle() {
    return Optional.ofNullable(session.dateStyle());
  }

  /** The same settings with this password for every host. */
  public ConnectionSettings withPassword(String password) {
    List<Route> changed =
        routes.stream().map(route -> route.with(Map.of("password", password))).toList();
    return new ConnectionSettings(changed, session, description);
  }

  /** The form {@code user@host:port/database}. */
  @Override
  public String toString() {
    return description;
  }

  private static Parameters gather(@Nullable String db, Environment environment) {
    Parameters parameters = parse(db == null ? "" : db);
    Parameters variables = environment.parameters();
    String service = parameters.get(Keyword.SERVICE, variables.get(Keyword.SERVICE, ""));
    if (!service.isEmpty()) {
      parameters.fillGapsFrom(ServiceFile.find(service, environment));
    }
    parameters.fillGapsFrom(variables);
    return parameters;
  }

  private static Parameters parse(String db) {
    if (UriSyntax.looksLikeUri(db)) {
      return UriSyntax.parse(db);
    }
    if (db.isEmpty() || db.contains("=")) {
      return KeyValueSyntax.parse(db);
    }
    var name = new Parameters();
    name.set(Keyword.DBNAME, db);
    return name;
  }
}
