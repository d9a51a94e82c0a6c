package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testing.Exchange.Framing;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A {@link FileServer}'s answer to one request. Each method says whether another may follow. */
final class Reply {
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");
  private static final int KEYS_PER_PAGE = 1000;
  private static final int PIECE_BYTES = 1 << 18;

  private final Exchange exchange;
  private final Path folder;
  private final Socket socket;
  private final AtomicLong bytesSent;
  private final Map<String, Object> headers = new LinkedHashMap<>();

  Reply(Exchange exchange, Path folder, Socket socket, AtomicLong bytesSent) {
    this.exchange = exchange;
    this.folder = folder;
    this.socket = socket;
    this.bytesSent = bytesSent;
  }

  boolean send() throws IOException {
    Path path = folder.resolve(exchange.file).normalize();
    if (exchange.breaksAfter < 0) {
      return breakOff();
    } else if (exchange.status != 0) {
      return text(exchange.status, exchange.body);
    } else if (!path.startsWith(folder)) {
      return error(403, "AccessDenied");
    } else if (exchange.parameter("list-type").isPresent()) {
      return Files.isDirectory(path) ? text(200, listing(path)) : error(404, "NoSuchBucket");
    }
    return Files.isRegularFile(path) ? file(path) : error(404, "NoSuchKey");
  }

  private boolean file(Path path) throws IOException {
    long size = Files.size(path);
    String tag = tagOf(path);
    if (!exchange.header("If-Match").orElse(tag).equals(tag)) {
      return error(412, "PreconditionFailed");
    } else if (exchange.tagged) {
      headers.put("ETag", tag);
    }
    Matcher range = RANGE.matcher(exchange.header("Range").orElse(""));
    boolean current = !exchange.tagged || exchange.header("If-Range").orElse(tag).equals(tag);
    if (!exchange.ranges || !range.matches() || !current) {
      return content(200, path, 0, size);
    }
    long start = Long.parseLong(range.group(1));
    long end = range.group(2).isEmpty() ? size : Math.min(size, Long.parseLong(range.group(2)) + 1);
    if (start >= size) {
      headers.put("Content-Range", "bytes */" + size);
      return error(416, "InvalidRange");
    }
    long length = Math.min(end - start, exchange.longestRange);
    headers.put("Content-Range", "bytes " + start + "-" + (start + length - 1) + "/" + size);
    return content(206, path, start, length);
  }

  private boolean content(int status, Path path, long start, long length) throws IOException {
    boolean chunked = exchange.framing == Framing.CHUNKS;
    switch (exchange.framing) {
      case LENGTH -> headers.put("Content-Length", length);
      case CHUNKS -> headers.put("Transfer-Encoding", "chunked");
      case CLOSE -> headers.put("Connection", "close");
    }
    write(head(status));
    WritableByteChannel out =
        socket.getChannel() == null
            ? Channels.newChannel(socket.getOutputStream())
            : socket.getChannel();
    long most = Math.min(length, exchange.breaksAfter);
    try (FileChannel file = FileChannel.open(path)) {
      for (long sent = 0; sent < most; ) {
        long end = Math.min(sent + PIECE_BYTES, most);
        write(chunked ? Long.toHexString(end - sent) + "\r\n" : "");
        bytesSent.addAndGet(end - sent);
        while (sent < end && start + sent < file.size()) {
          sent += file.transferTo(start + sent, end - sent, out);
        }
        if (sent < end) {
          return false;
        }
        write(chunked ? "\r\n" : "");
      }
    }
    if (most == exchange.breaksAfter) {
      return breakOff();
    }
    write(chunked ? "0\r\n\r\n" : "");
    return exchange.framing != Framing.CLOSE;
  }

  /** A stall lasts until the client hangs up. */
  private boolean breakOff() throws IOException {
    if (exchange.stalls) {
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
    return false;
  }

  private static String tagOf(Path file) throws IOException {
    long changed = Files.getLastModifiedTime(file).toInstant().hashCode();
    return "\"%x-%x\"".formatted(changed * 31 + file.hashCode(), Files.size(file));
  }

  /** A page of S3's ListObjectsV2. */
  private String listing(Path bucket) throws IOException {
    String prefix = exchange.parameter("prefix").orElse("");
    String after = exchange.parameter("continuation-token").orElse("");
    List<String> keys;
    try (Stream<Path> all = Files.walk(bucket)) {
      keys =
          all.filter(Files::isRegularFile)
              .map(file -> bucket.relativize(file).toString())
              .filter(key -> key.startsWith(prefix) && key.compareTo(after) > 0)
              .sorted()
              .toList();
    }
    var xml = new StringBuilder("<ListBucketResult>");
    for (String key : keys.subList(0, Math.min(keys.size(), KEYS_PER_PAGE))) {
      Path file = bucket.resolve(key);
      xml.append(
          "<Contents><Key>%s</Key><ETag>%s</ETag><Size>%d</Size></Contents>"
              .formatted(escaped(key), tagOf(file), Files.size(file)));
    }
    if (keys.size() > KEYS_PER_PAGE) {
      xml.append(
          "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>"
              .formatted(escaped(keys.get(KEYS_PER_PAGE - 1))));
    }
    return xml + "</ListBucketResult>";
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }

  private boolean error(int status, String code) throws IOException {
    return text(status, "<Error><Code>" + code + "</Code></Error>");
  }

  private boolean text(int status, String body) throws IOException {
    headers.put("Content-Length", body.getBytes(UTF_8).length);
    write(head(status) + body);
    return true;
  }

  private String head(int status) {
    headers.putAll(exchange.added);
    var head = new StringBuilder("HTTP/1.1 " + status + " \r\n");
    headers.forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
    return head + "\r\n";
  }

  private void write(String text) throws IOException {
    if (!text.isEmpty()) {
      socket.getOutputStream().write(text.getBytes(UTF_8));
    }
  }
}
