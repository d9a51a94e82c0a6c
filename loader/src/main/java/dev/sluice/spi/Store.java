package dev.sluice.spi;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Reaches the files at one kind of address, such as {@code s3://}. Each load gets an instance of
 * its own from {@link java.util.ServiceLoader}, and uses it from many threads.
 *
 * <p>A store makes single requests. The loader times them, tries them again, and fetches ahead. It
 * makes each on a virtual thread, which it interrupts to give up. A {@link StoreException} says
 * what a failure means, and any other {@link IOException} counts as a broken connection. No message
 * may hold a secret.
 */
public interface Store extends AutoCloseable {
  /**
   * Part of a listing.
   *
   * @param next what to pass to {@link #list} for the rest, if there is more
   */
  record Page(List<RemoteFile> files, Optional<String> next) {}

  /** Says whether this store takes the addresses of a scheme, which is in lower case. */
  boolean serves(String scheme);

  /** Returns the file at an address, without a request. */
  RemoteFile file(String address) throws IOException;

  /** Says whether an address can be a folder or a glob. A file's name is then its address. */
  default boolean canList() {
    return false;
  }

  /** Requests a page of the files whose addresses begin with the prefix. */
  default Page list(String prefix, Optional<String> from) throws IOException {
    throw new UnsupportedOperationException();
  }

  @Override
  default void close() {}
}
