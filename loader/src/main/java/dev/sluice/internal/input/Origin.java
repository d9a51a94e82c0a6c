package dev.sluice.internal.input;

import dev.sluice.internal.base.Failure;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * One thing that the user named, such as a file, a folder or an address.
 *
 * @param name as the user wrote it; for an address, it may hold a secret
 */
public record Origin(String name, Finder finder) {
  /** Lists the files when they are asked for. All of a load's addresses are looked up together. */
  public interface Finder {
    Supplier<List<Input>> in(AddressFinder addresses);
  }

  /** An origin's files, with each archive as one. */
  public record Found(String origin, List<Input> files) {
    /** Returns the inputs in the files, of which there must be some. */
    public List<Input> inputs() {
      if (files.isEmpty()) {
        throw Failure.ofInput("No files found in " + origin + ".", "");
      }
      return files.stream().flatMap(file -> Inputs.within(file).stream()).toList();
    }
  }

  public static Supplier<List<Found>> find(List<Origin> origins, AddressFinder addresses) {
    List<Supplier<List<Input>>> files =
        origins.stream().map(origin -> origin.finder.in(addresses)).toList();
    return () ->
        IntStream.range(0, files.size())
            .mapToObj(index -> new Found(origins.get(index).name, files.get(index).get()))
            .toList();
  }

  public Origin map(UnaryOperator<Input> change) {
    return new Origin(
        name,
        addresses -> {
          Supplier<List<Input>> files = finder.in(addresses);
          return () -> files.get().stream().map(change).toList();
        });
  }
}
