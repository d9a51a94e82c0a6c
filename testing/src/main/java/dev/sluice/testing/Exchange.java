package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A request to a {@link FileServer}, and how it is to be answered. */
public final class Exchange {
  /** How the end of a body is told. */
  public enum Framing {
    LENGTH,
    CHUNKS,
    CLOSE
  }

  private final int number;
  private final URI target;
  private final Map<String, String> headers;

  final Map<String, String> added = new LinkedHashMap<>();
  int status;
  String body = "";
  String file;
  boolean ranges = true;
  boolean tagged = true;
  Framing framing = Framing.LENGTH;
  long longestRange = Long.MAX_VALUE;
  long breaksAfter = Long.MAX_VALUE;
  boolean stalls;

  Exchange(int number, URI target, Map<String, String> headers) {
    this.number = number;
    this.target = target;
    this.headers = headers;
    this.file = target.getPath().replaceFirst("^/", "");
  }

  /** Returns its place among the server's requests, from 1. */
  public int number() {
    return number;
  }

  /** Returns the path and query; for a request to a proxy, the whole address. */
  public URI target() {
    return target;
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  public Optional<String> parameter(String name) {
    return Stream.of(Objects.requireNonNullElse(target.getRawQuery(), "").split("&", -1))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst();
  }

  /** Answers with this, and not with a file. */
  public Exchange answer(int code, String text) {
    status = code;
    body = text;
    return this;
  }

  public Exchange redirect(String location) {
    return answer(302, "").with("Location", location);
  }

  /** Sends another file than the path names. */
  public Exchange send(String name) {
    file = name;
    return this;
  }

  /** Adds a header to the answer. */
  public Exchange with(String header, String value) {
    added.put(header, value);
    return this;
  }

  public Exchange withoutRanges() {
    ranges = false;
    return this;
  }

  public Exchange withoutEntityTag() {
    tagged = false;
    return this;
  }

  public Exchange framedBy(Framing how) {
    framing = how;
    return this;
  }

  /** Sends a shorter range than is asked for, and says so. */
  public Exchange withRangesOfAtMost(long bytes) {
    longestRange = bytes;
    return this;
  }

  /** Closes the connection after this many bytes of the body. */
  public Exchange cutAfter(long bytes) {
    breaksAfter = bytes;
    return this;
  }

  /** Falls silent after this many bytes of the body, or before the headers if it is negative. */
  public Exchange stallAfter(long bytes) {
    stalls = true;
    return cutAfter(bytes);
  }
}
