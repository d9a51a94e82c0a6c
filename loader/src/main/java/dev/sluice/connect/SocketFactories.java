package dev.sluice.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.postgresql.core.SocketFactoryFactory;
import org.postgresql.ssl.PGjdbcHostnameVerifier;
import org.postgresql.ssl.WrappedFactory;

/**
 * What the driver makes its sockets with. It takes class names, and hands each class the
 * connection's properties. A factory that the properties already name is used within ours.
 */
final class SocketFactories {
  private static final String PLAIN = "socketFactory";
  private static final String ENCRYPTED = "sslfactory";
  private static final String INNER = "sluice.inner.";

  private SocketFactories() {}

  static void install(Properties properties) {
    interpose(properties, PLAIN, Plain.class);
    interpose(properties, ENCRYPTED, Encrypted.class);
  }

  private static void interpose(Properties properties, String name, Class<?> factory) {
    Object inner = properties.setProperty(name, factory.getName());
    if (inner != null) {
      properties.put(INNER + name, inner);
    }
  }

  private static boolean hasInner(Properties properties, String name) {
    return properties.getProperty(INNER + name) != null;
  }

  private static Properties namingInner(Properties properties, String name) {
    var copy = (Properties) properties.clone();
    copy.setProperty(name, properties.getProperty(INNER + name));
    return copy;
  }

  /** Makes the sockets that the driver connects. */
  public static final class Plain extends SocketFactory {
    private final Properties properties;

    public Plain(Properties properties) {
      this.properties = properties;
    }

    @Override
    public Socket createSocket() throws IOException {
      try {
        SocketFactory inner =
            hasInner(properties, PLAIN)
                ? SocketFactoryFactory.getSocketFactory(namingInner(properties, PLAIN))
                : SocketFactory.getDefault();
        return new FilteredSocket(inner.createSocket());
      } catch (SQLException e) {
        throw new IOException(e.getMessage(), e);
      }
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }
  }

  /** Puts TLS on a connected socket. Files are read each time, so renewed ones take effect. */
  public static final class Encrypted extends WrappedFactory {
    private final Properties properties;

    public Encrypted(Properties properties) {
      this.properties = properties;
    }

    @Override
    public Socket createSocket(Socket plain, String address, int port, boolean autoClose)
        throws IOException {
      String host = properties.getProperty(Tls.HOST);
      var socket =
          (SSLSocket) inner().createSocket(FilteredSocket.unwrap(plain), host, port, autoClose);
      SSLParameters parameters = socket.getSSLParameters();
      List<String> allowed = List.of(properties.getProperty(Tls.PROTOCOLS).split(","));
      parameters.setProtocols(
          Stream.of(parameters.getProtocols()).filter(allowed::contains).toArray(String[]::new));
      if (!Boolean.parseBoolean(properties.getProperty(Tls.SEND_HOST))) {
        parameters.setServerNames(List.of());
      }
      socket.setSSLParameters(parameters);
      return new FilteredSslSocket(socket, "require".equals(properties.getProperty(Tls.CERT_MODE)));
    }

    private SSLSocketFactory inner() throws SSLException {
      try {
        return hasInner(properties, ENCRYPTED)
            ? SocketFactoryFactory.getSslSocketFactory(namingInner(properties, ENCRYPTED))
            : Tls.context(properties).getSocketFactory();
      } catch (SQLException | IOException | GeneralSecurityException e) {
        throw new SSLException(e.getMessage(), e);
      }
    }
  }

  /** Holds the certificate to {@code host}, where {@code hostaddr} is what was dialled. */
  public static final class HostCheck implements HostnameVerifier {
    private final String host;

    public HostCheck(Properties properties) {
      host = properties.getProperty(Tls.HOST);
    }

    @Override
    public boolean verify(String address, SSLSession session) {
      return PGjdbcHostnameVerifier.INSTANCE.verify(host, session);
    }
  }
}
