package dev.sluice.connect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * libpq's TLS settings. The driver knows only some of them, so the rest travel in its properties to
 * {@link SocketFactories}.
 */
final class Tls {
  static final String HOST = "sluice.host";
  static final String SEND_HOST = "sluice.sni";
  static final String PROTOCOLS = "sluice.protocols";
  static final String CERT_MODE = "sluice.certMode";
  static final String CRL_FILE = "sluice.crlFile";
  static final String CRL_FOLDER = "sluice.crlFolder";
  static final String SYSTEM_FILE = "sluice.systemRootFile";
  static final String SYSTEM_FOLDERS = "sluice.systemRootFolders";
  static final String SYSTEM = "system";

  private static final List<String> VERSIONS = List.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3");

  private Tls() {}

  static Map<String, String> driverProperties(
      Endpoint endpoint, Parameters parameters, Environment environment) {
    String root = file(parameters, Keyword.SSLROOTCERT, environment.tlsFile("root.crt"));
    String certMode =
        parameters.choice(Keyword.SSLCERTMODE, "allow", "disable", "allow", "require");
    String mode = mode(parameters, root);

    Map<String, String> properties = new HashMap<>();
    properties.put("sslrootcert", root);
    properties.put(
        "sslcert", file(parameters, Keyword.SSLCERT, environment.tlsFile("postgresql.crt")));
    properties.put(
        "sslkey", file(parameters, Keyword.SSLKEY, environment.tlsFile("postgresql.key")));
    properties.put(CERT_MODE, certMode);
    properties.put(HOST, endpoint.host());
    if (!endpoint.host().equals(endpoint.address())) {
      properties.put("sslhostnameverifier", SocketFactories.HostCheck.class.getName());
    }
    properties.put(
        SEND_HOST, Boolean.toString(parameters.get(Keyword.SSLSNI, "1").startsWith("1")));
    properties.put(PROTOCOLS, String.join(",", protocols(parameters)));

    String crl = parameters.get(Keyword.SSLCRL);
    String crlFolder = parameters.get(Keyword.SSLCRLDIR);
    boolean namesCrl = crl != null || crlFolder != null;
    putIfGiven(properties, CRL_FILE, crl);
    putIfGiven(properties, CRL_FOLDER, crlFolder);
    if (root.equals(SYSTEM)) {
      putIfGiven(properties, SYSTEM_FILE, environment.get("SSL_CERT_FILE"));
      putIfGiven(properties, SYSTEM_FOLDERS, environment.get("SSL_CERT_DIR"));
    } else if (!namesCrl) {
      properties.put(CRL_FILE, environment.tlsFile("root.crl").toString());
    }

    boolean mayUseTls = !mode.equals("disable") && !endpoint.isSocket();
    if (mayUseTls && namesCrl && !hasRoots(root)) {
      throw new IllegalArgumentException(
          "sslcrl and sslcrldir need a root certificate to check by. Name it with sslrootcert.");
    } else if (parameters.driverProperties().containsKey("sslfactory")
        && (namesCrl || certMode.equals("disable"))) {
      throw new IllegalArgumentException(
          "sslcrl, sslcrldir and sslcertmode=disable cannot be combined with sslfactory.");
    }
    if (certMode.equals("require")) {
      if (!mayUseTls || parameters.get(Keyword.GSSENCMODE, "").equals("require")) {
        throw new IllegalArgumentException(
            "sslcertmode=require needs TLS, and so no Unix socket, sslmode=disable or"
                + " gssencmode=require.");
      }
      mode = mode.startsWith("verify") ? mode : "require";
      properties.put("gssEncMode", "disable");
    }
    // libpq checks the certificate whenever it has a root to check it by.
    properties.put("sslmode", mode.equals("require") && hasRoots(root) ? "verify-ca" : mode);
    return properties;
  }

  /** Reads the files that {@link #driverProperties} names. */
  static SSLContext context(Properties properties) throws IOException, GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    KeyManager client = ClientCertificate.read(properties);
    context.init(
        client == null ? new KeyManager[0] : new KeyManager[] {client},
        new TrustManager[] {ServerTrust.read(properties)},
        null);
    return context;
  }

  static boolean hasRoots(String root) {
    return root.equals(SYSTEM) || Files.exists(Path.of(root));
  }

  private static String mode(Parameters parameters, String root) {
    String mode =
        parameters.choice(
            Keyword.SSLMODE,
            root.equals(SYSTEM) ? "verify-full" : "prefer",
            "disable",
            "allow",
            "prefer",
            "require",
            "verify-ca",
            "verify-full");
    String negotiation =
        parameters.choice(Keyword.SSLNEGOTIATION, "postgres", "postgres", "direct");
    if (root.equals(SYSTEM) && !mode.equals("verify-full")) {
      throw new IllegalArgumentException("sslrootcert=system needs sslmode=verify-full.");
    } else if (negotiation.equals("direct")
        && List.of("disable", "allow", "prefer").contains(mode)) {
      throw new IllegalArgumentException(
          "sslnegotiation=direct needs sslmode=require, verify-ca or verify-full.");
    }
    return mode;
  }

  private static List<String> protocols(Parameters parameters) {
    int oldest = version(parameters, Keyword.SSL_MIN_PROTOCOL_VERSION, "TLSv1.2");
    int newest = version(parameters, Keyword.SSL_MAX_PROTOCOL_VERSION, "TLSv1.3");
    if (oldest > newest) {
      throw new IllegalArgumentException(
          "ssl_max_protocol_version is below ssl_min_protocol_version, by default TLSv1.2.");
    }
    return VERSIONS.subList(oldest, newest + 1);
  }

  private static int version(Parameters parameters, Keyword keyword, String fallback) {
    String name = parameters.get(keyword, fallback).toUpperCase(Locale.ROOT).replace('V', 'v');
    if (!VERSIONS.contains(name)) {
      throw new IllegalArgumentException(
          keyword + " must be one of: " + String.join(", ", VERSIONS) + ".");
    }
    return VERSIONS.indexOf(name);
  }

  private static String file(Parameters parameters, Keyword keyword, Path fallback) {
    return parameters.get(keyword, fallback.toString());
  }

  private static void putIfGiven(Map<String, String> map, String name, @Nullable String value) {
    if (value != null) {
      map.put(name, value);
    }
  }
}
