package dev.sluice.connect;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ObjectFactory;

/** The client's certificate and key. As in libpq, any server that asks for one gets it. */
final class ClientCertificate extends X509ExtendedKeyManager {
  private static final String ALIAS = "client";

  private final List<X509Certificate> chain;
  private final PrivateKey key;

  private ClientCertificate(List<X509Certificate> chain, PrivateKey key) {
    this.chain = chain;
    this.key = key;
  }

  /** Returns null if there is none to send. */
  static @Nullable ClientCertificate read(Properties properties)
      throws IOException, GeneralSecurityException {
    String mode = properties.getProperty(Tls.CERT_MODE);
    Path certificate = Path.of(properties.getProperty("sslcert"));
    Path key = Path.of(properties.getProperty("sslkey"));
    if (mode.equals("disable")) {
      return null;
    } else if (key.toString().matches("(?is).*\\.(p12|pfx)")) {
      return fromKeyStore(key, password(properties, key));
    } else if (mode.equals("allow") && !Files.exists(certificate)) {
      return null;
    }
    List<X509Certificate> chain = Pem.certificates(certificate);
    return new ClientCertificate(
        chain, KeyFile.read(key, chain.get(0).getPublicKey(), () -> password(properties, key)));
  }

  /** Not libpq's, but JDBC URLs have it. */
  private static ClientCertificate fromKeyStore(Path file, char[] password)
      throws IOException, GeneralSecurityException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("There is no file " + file + ".");
    }
    KeyStore store = KeyStore.getInstance(file.toFile(), password);
    for (String alias : Collections.list(store.aliases())) {
      if (store.getKey(alias, password) instanceof PrivateKey key) {
        return new ClientCertificate(
            Arrays.stream(store.getCertificateChain(alias))
                .map(X509Certificate.class::cast)
                .toList(),
            key);
      }
    }
    throw new IOException(file + " holds no private key.");
  }

  private static char[] password(Properties properties, Path key) throws IOException {
    String handler = properties.getProperty("sslpasswordcallback");
    String password = properties.getProperty("sslpassword");
    if (handler == null && password == null) {
      throw new IOException("The key " + key + " is encrypted. Give its password as sslpassword.");
    } else if (handler == null) {
      return password.toCharArray();
    }
    try {
      var question = new PasswordCallback("Password for " + key + ": ", false);
      ObjectFactory.instantiate(CallbackHandler.class, handler, properties, false, null)
          .handle(new Callback[] {question});
      return question.getPassword();
    } catch (ReflectiveOperationException | SQLException | UnsupportedCallbackException e) {
      throw new IOException("sslpasswordcallback failed: " + e, e);
    }
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return List.of(keyTypes).contains(key.getAlgorithm()) ? ALIAS : null;
  }

  @Override
  public String[] getClientAliases(String keyType, Principal[] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return chain.toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String[] getServerAliases(String keyType, Principal[] issuers) {
    return new String[0];
  }
}
