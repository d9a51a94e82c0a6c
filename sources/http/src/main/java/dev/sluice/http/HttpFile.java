package dev.sluice.http;

import dev.sluice.spi.RemoteFile;
import dev.sluice.spi.StoreException;
import dev.sluice.spi.Transfer;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file on a web server. Its first answer shows whether it can be read by ranges. */
final class HttpFile implements RemoteFile {
  private static final Set<Integer> WHOLE = Set.of(200, 203, 204);
  private static final int PARTIAL = 206;
  private static final int NO_SUCH_RANGE = 416;

  /** The loader recognises these by their content. */
  private static final Set<String> CODINGS =
      Set.of(
          "", "identity", "none", "utf-8", "aws-chunked", "gzip", "x-gzip", "zstd", "bzip2", "xz");

  /** The header that tells one version from another, with its first value. */
  private record Validator(String header, String value) {
    /** A time will do only if a later change could not have got the same one. */
    static Optional<Validator> of(Response response) {
      return named("ETag", response)
          .filter(tag -> !tag.value.startsWith("W/"))
          .or(() ->
              named("Last-Modified", response)
                  .filter(_ -> response.since("Last-Modified").toSeconds() >= 2));
    }

    private static Optional<Validator> named(String header, Response response) {
      return response
          .header(header)
          .filter(value -> !value.isEmpty())
          .map(value -> new Validator(header, value));
    }
  }

  /** The part of the file that a body holds. */
  private record Extent(long offset, long length, long size) {
    private static final Pattern RANGE =
        Pattern.compile("bytes[ =](\\d{1,18})-(\\d{1,18})/(\\d{1,18})");

    static Optional<Extent> of(Response response) {
      if (response.status() != PARTIAL) {
        OptionalLong length = response.length();
        return length.stream().mapToObj(size -> new Extent(0, size, size)).findFirst();
      }
      return response
          .header("Content-Range")
          .map(RANGE::matcher)
          .filter(Matcher::matches)
          .map(range -> {
            long first = Long.parseLong(range.group(1));
            long last = Long.parseLong(range.group(2));
            return new Extent(first, last + 1 - first, Long.parseLong(range.group(3)));
          });
    }

    boolean isWhole() {
      return offset == 0 && length == size;
    }
  }

  private final Location given;
  private final Proxies proxies;

  /** Where the redirects last led, which spares later requests their round trips. */
  private volatile Location reached;

  private volatile @Nullable Validator validator;
  private volatile boolean wholeOnly;

  HttpFile(Location given, Proxies proxies) {
    this.given = given;
    this.proxies = proxies;
    this.reached = given;
  }

  @Override
  public String name() {
    return given.name();
  }

  @Override
  public Transfer fetch(long offset, long length) throws IOException {
    if (wholeOnly) {
      return whole(get(Map.of()));
    }
    Validator known = validator;
    Map<String, String> headers = new HashMap<>();
    headers.put(
        "Range", "bytes=" + offset + "-" + (length == Long.MAX_VALUE ? "" : offset + length - 1));
    if (known == null) {
      return first(get(headers), length);
    }
    headers.put("If-Range", known.value());
    return later(get(headers), known);
  }

  private Response get(Map<String, String> headers) throws IOException {
    Location shortcut = reached;
    // A signed address expires, and a mirror goes down. The next try begins at the start.
    reached = given;
    Response response = Response.to(shortcut, headers, proxies);
    if (response.status() >= 400 && response.status() < 500 && !shortcut.equals(given)) {
      response.discard();
      response = Response.to(given, headers, proxies);
    }
    reached = response.status() < 300 ? response.location() : given;
    return response;
  }

  private Transfer first(Response response, long asked) throws IOException {
    boolean partial = response.status() == PARTIAL;
    if (!partial && response.status() != NO_SUCH_RANGE) {
      requireFile(response);
    }
    Optional<Extent> extent = Extent.of(response);
    Optional<Validator> found = Validator.of(response);
    // Some servers answer a range that covers the file as if none had been asked for.
    boolean hasRanges =
        partial
            || (WHOLE.contains(response.status())
                && response.has("Accept-Ranges", "bytes")
                && extent.filter(all -> all.size() <= asked).isPresent());
    if (hasRanges && extent.isPresent() && found.isPresent()) {
      validator = found.get();
      return transfer(response, extent.get(), found.get().value());
    }
    wholeOnly = true;
    if (partial ? extent.filter(Extent::isWhole).isEmpty() : response.status() == NO_SUCH_RANGE) {
      response.discard();
      return whole(get(Map.of()));
    }
    return whole(response);
  }

  private Transfer later(Response response, Validator known) throws IOException {
    boolean partial = response.status() == PARTIAL;
    if (!partial && response.status() != NO_SUCH_RANGE && response.status() != 412) {
      requireFile(response);
    }
    // A range comes only if the condition held, even if it does not repeat the validator.
    boolean same = response.header(known.header()).map(known.value()::equals).orElse(partial);
    Optional<Extent> extent = Extent.of(response);
    if (!same || response.status() >= 400 || extent.isEmpty()) {
      response.discard();
      throw StoreException.changed();
    }
    return transfer(response, extent.get(), known.value());
  }

  private Transfer whole(Response response) throws IOException {
    Optional<Extent> extent = Extent.of(response).filter(Extent::isWhole);
    if (response.status() != PARTIAL || extent.isEmpty()) {
      requireFile(response);
    }
    requireKnownCoding(response);
    OptionalLong size = extent.stream().mapToLong(Extent::size).findFirst();
    Transfer transfer = Transfer.ofWhole(response.body(), size);
    return size.isPresent() || response.isChunked() || response.has("Content-Encoding", "gzip")
        ? noting(response, transfer)
        : transfer.withNotice(
            name()
                + " comes with no length, so a transfer that is cut off can pass for a whole one.");
  }

  private Transfer transfer(Response response, Extent extent, String version) throws IOException {
    requireKnownCoding(response);
    return noting(
        response,
        Transfer.ofRange(
            response.body(), extent.offset(), extent.length(), extent.size(), version));
  }

  /** It may be a login page, or one about the file. But some scripts send all their output so. */
  private Transfer noting(Response response, Transfer transfer) {
    return response.has("Content-Type", "text/html")
        ? transfer.withNotice("The server says that " + name() + " is a web page.")
        : transfer;
  }

  private void requireFile(Response response) throws StoreException {
    if (!WHOLE.contains(response.status())) {
      throw response.failure(!response.location().name().equals(name()));
    }
  }

  private static void requireKnownCoding(Response response) throws StoreException {
    String coding = response.header("Content-Encoding").orElse("").toLowerCase(Locale.ROOT);
    if (!CODINGS.contains(coding)) {
      response.discard();
      throw StoreException.refused(
          "the server sends it in the encoding " + coding + ", which was not asked for",
          "Download and unpack it first.");
    }
  }
}
