package dev.sluice.report;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A summary of the records set aside. */
public interface Rejects {
  /** Returns the files that hold them; each has a {@code .reasons.jsonl} beside it. */
  List<Path> files();

  /** Returns how many this run found of each cause. */
  Map<String, Long> causes();

  /** Returns the first few. */
  List<Reject> examples();
}
