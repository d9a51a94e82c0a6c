package dev.sluice.internal.feed;

import static java.util.stream.Collectors.groupingBy;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.ledger.LoadedFile;
import dev.sluice.options.FileMatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells new files from those that a table has had, by names and hashes alone. */
final class FileSorter {
  /** A larger file surely has rows, so its copy can be refused before the load. */
  private static final long LARGEST_WITHOUT_ROWS = 1 << 20;

  enum Verdict {
    NEW,
    /** It needs no loading, and its stamp is worth keeping. */
    KNOWN,
    /** It has the bytes of a new file before it, and is recorded if that one is. */
    COPY_OF_NEW
  }

  private final FileMatch match;
  private final Map<String, List<LoadedFile>> byName;
  private final Map<String, LoadedFile> withRowsByHash = new HashMap<>();
  private final Map<String, LoadedFile> newByHash = new HashMap<>();

  FileSorter(FileMatch match, List<LoadedFile> history) {
    this.match = match;
    byName = history.stream().collect(groupingBy(LoadedFile::name));
    history.stream()
        .filter(file -> file.records() > 0)
        .forEach(file -> withRowsByHash.putIfAbsent(file.hash(), file));
  }

  /** Says whether a file can be passed over without being read. */
  boolean isKnown(String name, String stamp) {
    return byName.getOrDefault(name, List.of()).stream()
        .anyMatch(file ->
            (!stamp.isEmpty() && file.stamp().equals(stamp))
                || (match == FileMatch.BY_NAME && file.records() > 0));
  }

  /** Judges the files in the order in which they would be loaded. */
  Verdict judge(LoadedFile file) {
    List<LoadedFile> namesakes = byName.getOrDefault(file.name(), List.of());
    if (namesakes.stream().anyMatch(known -> known.hash().equals(file.hash()))) {
      return Verdict.KNOWN;
    } else if (match == FileMatch.BY_NAME) {
      return Verdict.NEW;
    }
    LoadedFile original = withRowsByHash.get(file.hash());
    if (original != null) {
      requireSettled(file, original.name() + ", which is already loaded");
      return Verdict.KNOWN;
    } else if (match != FileMatch.BY_CONTENT
        && namesakes.stream().anyMatch(known -> known.records() > 0)) {
      throw new Failure(
          file.name() + " has changed since it was loaded under that name.",
          Message.of(
              "Use --new-files=by-name to pass over it, or --new-files=by-content to load all of it again."));
    }
    LoadedFile first = newByHash.putIfAbsent(file.hash(), file);
    if (first != null && file.size() > LARGEST_WITHOUT_ROWS) {
      requireSettled(file, first.name());
    }
    return first == null ? Verdict.NEW : Verdict.COPY_OF_NEW;
  }

  /** Throws unless the user has said what to do with a copy of a file that has rows. */
  void requireSettled(LoadedFile copy, String original) {
    if (match != FileMatch.BY_CONTENT) {
      throw new Failure(
          copy.name() + " has the same bytes as " + original + ".",
          Message.of(
              "Use --new-files=by-content to pass over it, or --new-files=by-name to load it too."));
    }
  }
}
