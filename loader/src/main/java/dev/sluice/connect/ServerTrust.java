package dev.sluice.connect;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.NonValidatingFactory;

/** Checks the server's certificate against the root certificates and the revocation lists. */
final class ServerTrust implements X509TrustManager {
  private final X509TrustManager paths;
  private final @Nullable Revocations revocations;

  private ServerTrust(X509TrustManager paths, @Nullable Revocations revocations) {
    this.paths = paths;
    this.revocations = revocations;
  }

  static X509TrustManager read(Properties properties) throws IOException, GeneralSecurityException {
    String root = properties.getProperty("sslrootcert");
    if (!Tls.hasRoots(root)) {
      if (properties.getProperty("sslmode").startsWith("verify")) {
        throw new IOException(
            "The root certificate "
                + root
                + " does not exist. Name another with sslrootcert, or give sslrootcert=system.");
      }
      return new NonValidatingFactory.NonValidatingTM();
    }
    List<X509Certificate> roots =
        root.equals(Tls.SYSTEM) ? systemRoots(properties) : Pem.certificates(Path.of(root));
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (X509Certificate certificate : roots) {
      // Unlike OpenSSL, the JDK does not look at the dates of what it is told to trust.
      if (isCurrent(certificate)) {
        store.setCertificateEntry(Integer.toString(store.size()), certificate);
      }
    }
    if (store.size() == 0) {
      throw new IOException("No root certificate in " + root + " is valid today.");
    }
    return new ServerTrust(trustManager(store), revocations(properties));
  }

  /** OpenSSL's variables each replace one of its two default places. */
  private static List<X509Certificate> systemRoots(Properties properties)
      throws IOException, GeneralSecurityException {
    String file = properties.getProperty(Tls.SYSTEM_FILE);
    String folders = properties.getProperty(Tls.SYSTEM_FOLDERS);
    List<X509Certificate> roots = new ArrayList<>();
    if (file == null || folders == null) {
      roots.addAll(List.of(trustManager(null).getAcceptedIssuers()));
    }
    if (file != null && Files.exists(Path.of(file))) {
      roots.addAll(Pem.certificates(Path.of(file)));
    }
    for (String folder : folders == null ? new String[0] : folders.split(File.pathSeparator, -1)) {
      for (Path each : hashedFiles(Path.of(folder), "")) {
        roots.addAll(Pem.certificates(each));
      }
    }
    return roots;
  }

  private static @Nullable Revocations revocations(Properties properties) throws IOException {
    String file = properties.getProperty(Tls.CRL_FILE);
    String folder = properties.getProperty(Tls.CRL_FOLDER);
    List<X509CRL> lists = new ArrayList<>();
    if (file != null && !Files.notExists(Path.of(file))) {
      lists.addAll(Pem.revocationLists(Path.of(file)));
    }
    if (folder != null) {
      for (Path each : hashedFiles(Path.of(folder), "r")) {
        lists.addAll(Pem.revocationLists(each));
      }
      if (lists.isEmpty()) {
        throw new IOException(
            "There is no revocation list in " + folder + ". Has openssl rehash been run on it?");
      }
    }
    return lists.isEmpty() ? null : new Revocations(lists);
  }

  /** The names that {@code openssl rehash} gives: 1a2b3c4d.0, or 1a2b3c4d.r0 for a list. */
  private static List<Path> hashedFiles(Path folder, String marker) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    String name = "\\p{XDigit}{8}\\." + marker + "\\d+";
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().matches(name) && Files.exists(file))
          .toList();
    }
  }

  private static X509TrustManager trustManager(@Nullable KeyStore roots)
      throws GeneralSecurityException {
    var factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(roots);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  private static boolean isCurrent(X509Certificate certificate) {
    Instant now = Instant.now();
    return !now.isBefore(certificate.getNotBefore().toInstant())
        && !now.isAfter(certificate.getNotAfter().toInstant());
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    paths.checkServerTrusted(chain, authType);
    if (revocations != null) {
      revocations.check(List.of(chain), List.of(paths.getAcceptedIssuers()));
    }
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType) {
    throw new UnsupportedOperationException();
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return paths.getAcceptedIssuers();
  }
}
