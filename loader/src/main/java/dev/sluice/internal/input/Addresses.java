package dev.sluice.internal.input;

import dev.sluice.internal.remote.FetchAhead;
import dev.sluice.internal.remote.Lookup;
import dev.sluice.internal.remote.Pace;
import dev.sluice.internal.remote.RemoteInput;
import dev.sluice.internal.remote.Transfers;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns one load's addresses into inputs, all at once. Closing it ends their downloads. */
public final class Addresses implements AddressFinder, AutoCloseable {
  private final Pace pace;
  private final List<Lookup.Address> addresses = new ArrayList<>();
  private final List<List<Input>> inputs = new ArrayList<>();
  private Runnable checkpoint = () -> {};
  private Consumer<String> notices = notice -> {};
  private BiPredicate<String, String> unwanted = (_, _) -> false;
  private @Nullable Transfers transfers;

  public Addresses(Pace pace) {
    this.pace = pace;
  }

  /** Whoever waits for the network runs the checkpoint, which throws to end the wait. */
  public void attach(Runnable check, Consumer<String> listener) {
    checkpoint = check;
    notices = listener;
  }

  /** Leaves unread the listed files for whose address and version the test holds. */
  public Addresses passingOver(BiPredicate<String, String> test) {
    unwanted = test;
    return this;
  }

  @Override
  public Supplier<List<Input>> add(String address, ClassLoader modules) {
    int index = addresses.size();
    addresses.add(new Lookup.Address(address, modules));
    return () -> {
      if (inputs.isEmpty()) {
        find();
      }
      return inputs.get(index);
    };
  }

  private void find() {
    transfers = new Transfers(pace, checkpoint, notices);
    List<List<RemoteInput>> found = Lookup.find(transfers, addresses, Inputs::isData, unwanted);
    var ahead = new FetchAhead(found.stream().flatMap(List::stream).toList());
    var names = new Names();
    int count = 0;
    for (int index = 0; index < found.size(); index++) {
      List<Input> own = new ArrayList<>();
      for (RemoteInput file : found.get(index)) {
        own.add(inputOf(names.of(file, addresses.get(index)), new Remote(file, ahead, count++)));
      }
      inputs.add(own);
    }
  }

  private static Input inputOf(String name, Remote remote) {
    RemoteInput file = remote.file();
    // Each request is held to one version, so there is none to check after a read.
    return new Input(
        name,
        name,
        file.size(),
        !file.isStream(),
        remote,
        Input.Version.stamped(file.version().orElse(""), () -> {}));
  }

  private record Remote(RemoteInput file, FetchAhead ahead, int index) implements Input.Seeker {
    @Override
    public InputStream open(long offset, long length) {
      return file.open(offset, length);
    }

    @Override
    public void fetchAhead() {
      ahead.reach(index);
    }
  }

  /**
   * Numbers the files that differ only in their query, which no name may show. One that has
   * another's address or version gets its name, and so is refused as given twice.
   */
  private static final class Names {
    private record Named(String address, Optional<String> version) {}

    private final Map<String, List<Named>> namesakes = new HashMap<>();

    String of(RemoteInput file, Lookup.Address address) {
      List<Named> earlier = namesakes.computeIfAbsent(file.name(), _ -> new ArrayList<>());
      int index = 0;
      while (index < earlier.size() && !isSame(earlier.get(index), file, address)) {
        index++;
      }
      earlier.add(new Named(address.text(), file.version()));
      return index == 0 ? file.name() : file.name() + "#" + (index + 1);
    }

    private static boolean isSame(Named other, RemoteInput file, Lookup.Address address) {
      return other.address().equals(address.text())
          || (other.version().isPresent() && other.version().equals(file.version()));
    }
  }

  @Override
  public void close() {
    if (transfers != null) {
      transfers.close();
    }
  }
}
