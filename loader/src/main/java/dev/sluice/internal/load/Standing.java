package dev.sluice.internal.load;

import dev.sluice.internal.create.NewTable;
import dev.sluice.internal.reject.RejectFiles;
import dev.sluice.internal.reject.RejectTally;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadPlan;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What a load has achieved and learned so far, which the report and any error must tell truly. */
final class Standing {
  /** The same finding in many files is said once. */
  private static final Pattern PER_FILE = Pattern.compile("^.*?: (?=detected |reading )");

  final String runId = UUID.randomUUID().toString();
  final RejectFiles rejectFiles;

  /** Whether to ask the server about values that no encoder checks, since one has been bad. */
  volatile boolean doubtsAll;

  /**
   * Whether to ask it about NOT NULL and checks before rows are sent, since one has been broken.
   */
  volatile boolean screensRows;

  volatile Counts committed = Counts.NONE;
  volatile RejectTally tally = new RejectTally(0, 0);
  volatile @Nullable LoadPlan plan;

  /** How to learn the fate of a commit whose answer never came; null if there is none. */
  volatile @Nullable String openQuestion;

  volatile boolean resumable;
  long nextEntry;
  boolean preparationCommitted;
  boolean restarted;

  /** Whether what is committed will be loaded again, and so must not be counted twice. */
  boolean repeats;

  boolean rejectsDelivered;

  /** Whether an attempt that loses its connection may simply be made again. */
  boolean retriesAttempts;

  @Nullable NewTable newTable;
  private final Consumer<String> notices;
  private final Set<String> said = ConcurrentHashMap.newKeySet();

  Standing(RejectFiles rejectFiles, Consumer<String> notices) {
    this.rejectFiles = rejectFiles;
    this.notices = notices;
  }

  void notice(String text) {
    if (said.add(PER_FILE.matcher(text).replaceFirst(""))) {
      LoggerFactory.getLogger(Standing.class).info("{}", text);
      notices.accept(text);
    }
  }
}
