package dev.sluice.internal.remote;

import dev.sluice.internal.base.Failure;
import dev.sluice.spi.RemoteFile;
import dev.sluice.spi.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** The files that a folder or a glob in a store stands for, by the rules for local ones. */
final class Listing extends RetryingTask {
  /** The order of UTF-8 bytes, which is that of local paths. */
  private static final Comparator<RemoteFile> BY_NAME =
      Comparator.comparing(file -> file.name().codePoints().toArray(), Arrays::compare);

  private final Store store;
  private final String prefix;
  private final String folder;
  private final Predicate<String> matcher;
  private final Predicate<String> isData;
  private final List<RemoteFile> literal = new ArrayList<>();
  private final List<RemoteFile> matches = new ArrayList<>();
  private Optional<String> next = Optional.empty();

  private Listing(Transfers transfers, Store store, String address, Predicate<String> isData) {
    super(transfers, address);
    this.store = store;
    this.isData = isData;
    int wildcard = Glob.firstWildcard(address);
    folder = address.endsWith("/") ? address : address + "/";
    prefix = wildcard < 0 ? folder : address.substring(0, wildcard);
    matcher = Glob.matcher(address);
  }

  /** Says whether an address is surely a folder, or may be a glob. */
  static boolean isNeededFor(String address) {
    boolean isRoot = address.indexOf('/', address.indexOf("://") + 3) < 0;
    return isRoot || address.endsWith("/") || Glob.firstWildcard(address) >= 0;
  }

  /** A file or folder that has the pattern as its very name wins over the pattern's matches. */
  static List<RemoteFile> of(
      Transfers transfers, Store store, String address, Predicate<String> isData) {
    Listing listing;
    try {
      listing = new Listing(transfers, store, address, isData);
    } catch (PatternSyntaxException e) {
      throw new Failure(address + " is not a valid glob.", "", e);
    }
    listing.start();
    listing.await(() -> false);
    List<RemoteFile> found = listing.literal.isEmpty() ? listing.matches : listing.literal;
    return found.stream().sorted(BY_NAME).toList();
  }

  @Override
  void attempt() throws IOException {
    do {
      Store.Page page = store.list(prefix, next);
      transfers.answered();
      page.files().forEach(this::consider);
      next = page.next();
      progressed();
    } while (next.isPresent());
  }

  private void consider(RemoteFile file) {
    String address = file.name();
    if (address.equals(name)
        || (address.startsWith(folder) && isData.test(address.substring(folder.length())))) {
      literal.add(file);
    } else if (matcher.test(address)
        && isData.test(address.substring(prefix.lastIndexOf('/') + 1))) {
      matches.add(file);
    }
  }
}
