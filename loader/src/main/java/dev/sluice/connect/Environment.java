package dev.sluice.connect;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The PG* variables, and the places where libpq looks for the user's files. */
final class Environment {
  private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

  private final Map<String, String> variables;

  Environment(Map<String, String> variables) {
    this.variables = variables;
  }

  @Nullable String get(String variable) {
    String value = variables.get(variable);
    return value == null || value.isEmpty() ? null : value;
  }

  Parameters parameters() {
    var parameters = new Parameters();
    String requireSsl = get("PGREQUIRESSL");
    if (requireSsl != null && requireSsl.startsWith("1")) {
      parameters.set(Keyword.SSLMODE, "require"); // PGSSLMODE overrides it.
    }
    for (Keyword keyword : Keyword.values()) {
      String value = keyword.variable == null ? null : get(keyword.variable);
      if (value != null) {
        parameters.set(keyword, value);
      }
    }
    return parameters;
  }

  Path passwordFile() {
    return home().resolve(WINDOWS ? "pgpass.conf" : ".pgpass");
  }

  Path userServiceFile() {
    return path("PGSERVICEFILE", home().resolve(".pg_service.conf"));
  }

  Path systemServiceFile() {
    // libpq's own default is compiled in. This is Debian's and Ubuntu's.
    return path("PGSYSCONFDIR", Path.of("/etc/postgresql-common")).resolve("pg_service.conf");
  }

  Path tlsFile(String name) {
    return (WINDOWS ? home() : home().resolve(".postgresql")).resolve(name);
  }

  private Path home() {
    Path account = Path.of(System.getProperty("user.home"));
    return WINDOWS ? path("APPDATA", account).resolve("postgresql") : path("HOME", account);
  }

  private Path path(String variable, Path fallback) {
    String value = get(variable);
    return value == null ? fallback : Path.of(value);
  }
}
