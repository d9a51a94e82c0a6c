package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/**
 * Serves a folder over HTTP on loopback, with entity tags and ranges, and misbehaves on request. To
 * an S3 client each folder in it is a bucket. As a proxy it answers for any host.
 */
public final class FileServer implements AutoCloseable {
  private final Path folder;
  private final ServerSocket listener;
  private final String scheme;
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
  private final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
  private final AtomicLong bytesSent = new AtomicLong();
  private volatile Consumer<Exchange> script = _ -> {};
  private volatile Duration delay = Duration.ZERO;

  private FileServer(Path folder, ServerSocket listener, String scheme) throws IOException {
    this.folder = folder.toAbsolutePath().normalize();
    this.listener = listener;
    this.scheme = scheme;
    listener.bind(new InetSocketAddress(InetAddress.ofLiteral(Login.LOOPBACK), 0), 100);
  }

  public static FileServer of(Path folder) throws IOException {
    return new FileServer(folder, ServerSocketChannel.open().socket(), "http").start();
  }

  public static FileServer of(Path folder, SSLContext tls) throws IOException {
    return new FileServer(folder, tls.getServerSocketFactory().createServerSocket(), "https")
        .start();
  }

  private FileServer start() {
    Daemons.start(
        "file-server",
        () -> {
          while (true) {
            Socket socket = listener.accept();
            connections.add(socket);
            Daemons.start("file-server-connection", () -> serve(socket));
          }
        });
    return this;
  }

  /** Lets the script see each request, and change how it is answered. */
  public FileServer onRequest(Consumer<Exchange> next) {
    script = next;
    return this;
  }

  /** Waits this long before each answer, and once more for each new connection. */
  public FileServer delayedBy(Duration roundTrip) {
    delay = roundTrip;
    return this;
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Returns the server's own address, without a slash at its end. */
  public String address() {
    return scheme + "://127.0.0.1:" + port();
  }

  public String addressOf(String file) {
    return address() + "/" + file;
  }

  /** Returns the requests so far. */
  public List<Exchange> exchanges() {
    return List.copyOf(exchanges);
  }

  /** Returns how many bytes of files it has sent. */
  public long bytesSent() {
    return bytesSent.get();
  }

  public int openConnections() {
    return connections.size();
  }

  private void serve(Socket socket) throws IOException, InterruptedException {
    try (socket) {
      socket.setTcpNoDelay(true);
      Thread.sleep(delay);
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        Exchange exchange = record(URI.create(line.split(" ", -1)[1]), headers(in));
        script.accept(exchange);
        Thread.sleep(delay);
        if (!new Reply(exchange, folder, socket, bytesSent).send()) {
          return;
        }
      }
    } finally {
      connections.remove(socket);
    }
  }

  private synchronized Exchange record(URI target, Map<String, String> headers) {
    var exchange = new Exchange(exchanges.size() + 1, target, headers);
    exchanges.add(exchange);
    return exchange;
  }

  private static Map<String, String> headers(BufferedReader in) throws IOException {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
      String[] parts = line.split(":", 2);
      headers.put(parts[0], parts[1].strip());
    }
    return headers;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : connections) {
      socket.close();
    }
  }
}
