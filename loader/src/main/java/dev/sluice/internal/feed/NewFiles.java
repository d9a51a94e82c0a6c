package dev.sluice.internal.feed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.commit.Selection;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.Inputs;
import dev.sluice.internal.input.Origin;
import dev.sluice.internal.ledger.FileHistory;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.ledger.LoadedFile;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.options.FileMatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the files that a table has not had, for one run of the engine.
 *
 * <p>No lock is held while they load. Instead the run looks at the history again before it commits,
 * and fails if another has loaded any of them meanwhile.
 */
public final class NewFiles implements Selection {
  /** A file that is loaded, and the range of the load's inputs that are in it. */
  private record Taken(LoadedFile file, int from, int to) {}

  private final TableSettings table;
  private final RunSettings run;
  private final FileMatch match;
  private final List<Input> chosen = new ArrayList<>();
  private final List<Taken> taken = new ArrayList<>();
  private final List<LoadedFile> copies = new ArrayList<>();
  private final AtomicLong passedOver = new AtomicLong();

  private Supplier<List<Origin.Found>> origins = List::of;
  private FileSorter sorter;
  private @Nullable Past past;
  private boolean leftSome;

  public NewFiles(TableSettings table, RunSettings run) {
    this.table = table;
    this.run = run;
    match = requireNonNull(run.newFiles);
    sorter = new FileSorter(match, List.of());
  }

  public void among(Supplier<List<Origin.Found>> found) {
    origins = found;
  }

  public List<Input> chosen() {
    return chosen;
  }

  /** Says whether this run only finished an earlier one, so that another must follow. */
  public boolean leftSomeForLater() {
    return leftSome;
  }

  /** Says whether a file need not even be opened, and counts it if so. */
  public boolean isUnchanged(String name, String stamp) {
    boolean known = sorter.isKnown(name, stamp);
    passedOver.addAndGet(known ? 1 : 0);
    return known;
  }

  @Override
  public Optional<TableName> choose(
      Sessions sessions, Runnable checkpoint, Consumer<String> notices, boolean dryRun) {
    try (Session session = sessions.begin()) {
      Past found = Past.read(session, table, notices, dryRun);
      past = found;

      sorter = new FileSorter(match, found.loaded());
      for (FileHistory.Unfinished load : found.unfinished()) {
        if (found.isWhole(load)) {
          Ledger.forget(session, load.load());
        }
      }
      session.end(!dryRun);
      List<LoadedFile> restamped = sort(unread(found, notices), checkpoint);
      if (!restamped.isEmpty() && !dryRun) {
        session.beginAgain();
        found.history().add(session, requireNonNull(found.table()), restamped);
        session.commit();
      }
      long known = passedOver.get() + restamped.size() + copies.size();
      notices.accept(
          "%s, and %s to pass over."
              .formatted(Words.count(taken.size(), "new file"), Words.count(known)));
      return taken.isEmpty() ? Optional.of(found.history().table()) : Optional.empty();
    }
  }

  /**
   * The ledger knows a load by its files, so one that is unfinished is first run with just those.
   */
  private List<Input> unread(Past found, Consumer<String> notices) {
    List<Input> files = origins.get().stream().flatMap(origin -> origin.files().stream()).toList();
    for (Input file : files) {
      if (file.identity() == null || !file.rereadable()) {
        throw new Failure(
            Message.of("--new-files needs files, and %s is a stream.", file.name()), "");
      }
    }
    List<Input> unread =
        files.stream()
            .filter(file -> !isUnchanged(requireNonNull(file.identity()), file.version().stamp()))
            .toList();
    for (FileHistory.Unfinished load :
        run.restart ? List.<FileHistory.Unfinished>of() : found.unfinished()) {
      var names = new TreeSet<>(load.inputs());
      List<Input> own =
          unread.stream().filter(file -> holdsAny(requireNonNull(file.identity()), names)).toList();
      if (!own.isEmpty() && own.size() < unread.size() && !found.isWhole(load)) {
        notices.accept("Finishing an earlier load first.");
        leftSome = true;
        return own;
      }
    }
    return unread;
  }

  /** An archive's entries and a workbook's sheets have its name before theirs. */
  private static boolean holdsAny(String file, NavigableSet<String> inputs) {
    return inputs.contains(file)
        || Stream.of(file + "/", file + "#")
            .anyMatch(start -> requireNonNullElse(inputs.ceiling(start), "").startsWith(start));
  }

  /** Takes the new files, and returns those that turn out to be known. */
  private List<LoadedFile> sort(List<Input> files, Runnable checkpoint) {
    List<LoadedFile> read = Fingerprints.of(files, checkpoint);
    List<LoadedFile> known = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int index = 0; index < files.size(); index++) {
      LoadedFile file = read.get(index);
      if (!names.add(file.name())) {
        continue;
      }
      switch (sorter.judge(file)) {
        case KNOWN -> known.add(file);
        case COPY_OF_NEW -> copies.add(file);
        case NEW -> {
          int from = chosen.size();
          chosen.addAll(Inputs.within(files.get(index)));
          taken.add(new Taken(file, from, chosen.size()));
        }
      }
    }
    return known;
  }

  @Override
  public void record(Session lead, TableInfo info, Supplier<Tally> counts) {
    Tally tally = counts.get();
    List<LoadedFile> files = new ArrayList<>();
    for (Taken one : taken) {
      files.add(
          one.file()
              .counted(
                  IntStream.range(one.from(), one.to()).mapToLong(tally.records()).sum(),
                  IntStream.range(one.from(), one.to()).mapToLong(tally.rejected()).sum(),
                  tally.load()));
    }
    Map<String, LoadedFile> withRows = new HashMap<>();
    files.stream()
        .filter(file -> file.records() > 0)
        .forEach(file -> withRows.put(file.hash(), file));
    for (LoadedFile copy : copies) {
      LoadedFile original = withRows.get(copy.hash());
      if (original != null) {
        sorter.requireSettled(copy, original.name());
      }
    }
    FileHistory history = requireNonNull(past).history();
    history.lock(lead);
    // A load that resumes may have recorded its files already.
    requireNoRival(
        history.read(lead).stream()
            .filter(file -> !(tally.resumed() && file.load().equals(tally.load())))
            .toList(),
        files);
    files.addAll(copies);
    history.add(lead, info, files);
  }

  private void requireNoRival(List<LoadedFile> now, List<LoadedFile> files) {
    Set<List<String>> before =
        requireNonNull(past).files().stream()
            .map(file -> List.of(file.name(), file.hash()))
            .collect(toSet());
    Set<String> ours =
        files.stream().flatMap(file -> Stream.of(file.name(), file.hash())).collect(toSet());
    for (LoadedFile other : now) {
      boolean overlaps =
          ours.contains(other.name()) || (other.records() > 0 && ours.contains(other.hash()));
      if (overlaps && !before.contains(List.of(other.name(), other.hash()))) {
        throw new Failure(
            "Another run has loaded " + other.name() + " meanwhile.",
            Message.of("The same command loads whatever is still new."));
      }
    }
  }
}
