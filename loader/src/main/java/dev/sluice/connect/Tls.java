package dev.sluice.connect;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.Map;

/** Gives the driver libpq's TLS defaults, where its own differ. */
final class Tls {
  private Tls() {}

  static Map<String, String> driverProperties(Parameters parameters, Environment environment) {
    Map<String, String> properties = new HashMap<>();
    String root = parameters.get(Keyword.SSLROOTCERT, environment.tlsFile("root.crt").toString());
    String mode;
    if (root.equals("system")) {
      mode = parameters.get(Keyword.SSLMODE, "verify-full");
      if (!mode.equals("verify-full")) {
        throw new IllegalArgumentException("sslrootcert=system needs sslmode=verify-full.");
      }
      properties.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    } else {
      mode =
          parameters.choice(
              Keyword.SSLMODE,
              "prefer",
              "disable",
              "allow",
              "prefer",
              "require",
              "verify-ca",
              "verify-full");
      if (mode.equals("require") && Files.exists(Path.of(root))) {
        mode = "verify-ca"; // libpq checks the certificate whenever it has a root to check it by.
      }
      properties.put("sslrootcert", root);
    }
    properties.put("sslmode", mode);

    String certificate =
        parameters.get(Keyword.SSLCERT, environment.tlsFile("postgresql.crt").toString());
    properties.put("sslcert", certificate);
    if (!mode.equals("disable") && Files.isRegularFile(Path.of(certificate))) {
      properties.put(
          "sslkey",
          parameters.get(Keyword.SSLKEY, environment.tlsFile("postgresql.key").toString()));
      properties.put("pemKeyAlgorithm", keyAlgorithm(Path.of(certificate)));
    }
    return properties;
  }

  /** The driver takes every PEM key for an RSA key unless it is told otherwise. */
  private static String keyAlgorithm(Path certificate) {
    try (InputStream in = Files.newInputStream(certificate)) {
      var factory = CertificateFactory.getInstance("X.509");
      return factory.generateCertificate(in).getPublicKey().getAlgorithm();
    } catch (IOException | CertificateException e) {
      throw new IllegalArgumentException("Cannot read the certificate " + certificate + ".", e);
    }
  }
}
