package dev.sluice.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Threads;
import dev.sluice.internal.base.Words;
import dev.sluice.spi.RemoteFile;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the files at a load's addresses, and makes their first requests side by side. */
public final class Lookup {
  private static final int AT_ONCE = 16;
  private static final long POLL_MILLIS = 50;

  /**
   * A place to read from.
   *
   * @param modules where to look for its store
   */
  public record Address(String text, ClassLoader modules) {
    /** The text may hold a secret. */
    @Override
    public String toString() {
      return scheme() + "://";
    }

    String scheme() {
      return text.substring(0, text.indexOf("://")).toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A file to probe.
   *
   * @param address the index of the address that names it
   * @param mayBeFolder whether the store should be asked for a folder if it is missing
   */
  private record Candidate(int address, RemoteFile file, boolean mayBeFolder) {}

  private final Transfers transfers;
  private final List<Address> addresses;
  private final Predicate<String> isData;
  private final BiPredicate<String, String> unwanted;

  private Lookup(
      Transfers transfers,
      List<Address> addresses,
      Predicate<String> isData,
      BiPredicate<String, String> unwanted) {
    this.transfers = transfers;
    this.addresses = addresses;
    this.isData = isData;
    this.unwanted = unwanted;
  }

  /**
   * Returns each address's files. {@code isData} judges a path below a folder, and {@code unwanted}
   * a listed file by its name and version.
   */
  public static List<List<RemoteInput>> find(
      Transfers transfers,
      List<Address> addresses,
      Predicate<String> isData,
      BiPredicate<String, String> unwanted) {
    var lookup = new Lookup(transfers, addresses, isData, unwanted);
    List<Candidate> candidates =
        lookup
            .inParallel(IntStream.range(0, addresses.size()).boxed().toList(), lookup::candidates)
            .stream()
            .flatMap(List::stream)
            .toList();
    boolean alone = candidates.size() == 1;
    List<List<RemoteInput>> probed = lookup.inParallel(candidates, c -> lookup.probe(c, alone));
    List<List<RemoteInput>> found = new ArrayList<>();
    addresses.forEach(_ -> found.add(new ArrayList<>()));
    for (int index = 0; index < candidates.size(); index++) {
      found.get(candidates.get(index).address()).addAll(probed.get(index));
    }
    return found;
  }

  private Store storeOf(Address address) {
    return transfers.store(address.scheme(), address.modules());
  }

  private List<Candidate> candidates(int index) {
    Address address = addresses.get(index);
    Store store = storeOf(address);
    RemoteFile named;
    try {
      named = store.file(address.text());
    } catch (IOException e) {
      throw new Failure(
          "Cannot read an "
              + address
              + " address: "
              + Words.sentence(String.valueOf(e.getMessage())),
          e instanceof StoreException refusal ? refusal.wayOut() : "",
          e);
    }
    if (!store.canList() || !Listing.isNeededFor(named.name())) {
      return List.of(new Candidate(index, named, store.canList()));
    }
    List<RemoteFile> files;
    try {
      files = Listing.of(transfers, store, named.name(), isData);
    } catch (Failure e) {
      // One may be allowed to read a key with brackets in it, and not to list.
      if (is(StoreException.Kind.REFUSED, e) && named.name().matches("[^*]*[^*/]")) {
        return List.of(new Candidate(index, named, false));
      }
      throw e;
    }
    return wanted(files).stream().map(file -> new Candidate(index, file, false)).toList();
  }

  private List<RemoteFile> wanted(List<RemoteFile> listed) {
    return listed.stream()
        .filter(file -> !unwanted.test(file.name(), file.listedVersion().orElse("")))
        .toList();
  }

  private List<RemoteInput> probe(Candidate candidate, boolean alone) {
    try {
      return List.of(RemoteInput.probe(transfers, candidate.file(), alone));
    } catch (Failure e) {
      if (!is(StoreException.Kind.MISSING, e) || !candidate.mayBeFolder()) {
        throw e;
      }
      Store store = storeOf(addresses.get(candidate.address()));
      List<RemoteFile> files = Listing.of(transfers, store, candidate.file().name(), isData);
      if (files.isEmpty()) {
        throw e;
      }
      return inParallel(wanted(files), file -> RemoteInput.probe(transfers, file, false));
    }
  }

  private static boolean is(StoreException.Kind kind, Failure e) {
    return e.getCause() instanceof StoreException refusal && refusal.kind() == kind;
  }

  /** Throws the first failure at once. The other threads end when the transfers are closed. */
  private <T, R> List<R> inParallel(List<T> items, Function<T, R> work) {
    if (items.size() == 1) {
      return List.of(work.apply(items.getFirst()));
    }
    var results = new AtomicReferenceArray<R>(items.size());
    var next = new AtomicInteger();
    var failure = new AtomicReference<Throwable>();
    Runnable worker =
        () -> {
          try {
            for (int index = next.getAndIncrement();
                index < items.size() && failure.get() == null;
                index = next.getAndIncrement()) {
              results.set(index, work.apply(items.get(index)));
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<Thread> threads =
        IntStream.range(0, Math.min(AT_ONCE, items.size()))
            .mapToObj(_ -> transfers.start(worker))
            .toList();
    for (Thread thread : threads) {
      while (thread.isAlive() && failure.get() == null) {
        transfers.check();
        Threads.join(thread, POLL_MILLIS);
      }
    }
    switch (failure.get()) {
      case null -> {}
      case Error error -> throw error;
      case Throwable other -> throw (RuntimeException) other;
    }
    return IntStream.range(0, items.size()).mapToObj(i -> requireNonNull(results.get(i))).toList();
  }
}
