package dev.sluice.connect;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** libpq's connection keywords, each with its variable and the driver property of equal meaning. */
enum Keyword {
  HOST("PGHOST", null),
  HOSTADDR("PGHOSTADDR", null),
  PORT("PGPORT", null),
  DBNAME("PGDATABASE", null),
  USER("PGUSER", "user"),
  PASSWORD("PGPASSWORD", "password"),
  PASSFILE("PGPASSFILE", null),
  SERVICE("PGSERVICE", null),
  OPTIONS("PGOPTIONS", "options"),
  APPLICATION_NAME("PGAPPNAME", "ApplicationName"),
  FALLBACK_APPLICATION_NAME(null, null),
  CONNECT_TIMEOUT("PGCONNECT_TIMEOUT", "connectTimeout"),
  KEEPALIVES(null, null),
  TARGET_SESSION_ATTRS("PGTARGETSESSIONATTRS", null),
  SSLMODE("PGSSLMODE", "sslmode"),
  SSLROOTCERT("PGSSLROOTCERT", "sslrootcert"),
  SSLCRL("PGSSLCRL", null),
  SSLCRLDIR("PGSSLCRLDIR", null),
  SSLCERT("PGSSLCERT", "sslcert"),
  SSLKEY("PGSSLKEY", "sslkey"),
  SSLPASSWORD(null, "sslpassword"),
  SSLCERTMODE("PGSSLCERTMODE", null),
  SSLSNI("PGSSLSNI", null),
  SSL_MIN_PROTOCOL_VERSION("PGSSLMINPROTOCOLVERSION", null),
  SSL_MAX_PROTOCOL_VERSION("PGSSLMAXPROTOCOLVERSION", null),
  SSLNEGOTIATION("PGSSLNEGOTIATION", "sslNegotiation"),
  CHANNEL_BINDING("PGCHANNELBINDING", "channelBinding"),
  REQUIRE_AUTH("PGREQUIREAUTH", "requireAuth"),
  GSSENCMODE("PGGSSENCMODE", "gssEncMode"),
  GSSLIB("PGGSSLIB", "gsslib"),
  KRBSRVNAME("PGKRBSRVNAME", "kerberosServerName"),

  // Refused where they ask for what the driver cannot do.
  REQUIREPEER("PGREQUIREPEER", null),
  GSSDELEGATION("PGGSSDELEGATION", null),
  MIN_PROTOCOL_VERSION("PGMINPROTOCOLVERSION", null),

  // Accepted and without effect, so that a string written for psql works. None protects anything.
  CLIENT_ENCODING(null, null),
  KEEPALIVES_IDLE(null, null),
  KEEPALIVES_INTERVAL(null, null),
  KEEPALIVES_COUNT(null, null),
  TCP_USER_TIMEOUT(null, null),
  LOAD_BALANCE_HOSTS(null, null),
  MAX_PROTOCOL_VERSION(null, null),
  SSLCOMPRESSION(null, null);

  final @Nullable String variable;
  final @Nullable String driverProperty;

  Keyword(@Nullable String variable, @Nullable String driverProperty) {
    this.variable = variable;
    this.driverProperty = driverProperty;
  }

  static @Nullable Keyword named(String name) {
    for (Keyword keyword : values()) {
      if (keyword.toString().equals(name)) {
        return keyword;
      }
    }
    return null;
  }

  static @Nullable Keyword forDriverProperty(String property) {
    for (Keyword keyword : values()) {
      if (property.equals(keyword.driverProperty)) {
        return keyword;
      }
    }
    return named(property);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
