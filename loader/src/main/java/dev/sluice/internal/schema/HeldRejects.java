package dev.sluice.internal.schema;

import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.reject.RejectNames;
import dev.sluice.internal.reject.RejectSpool;
import dev.sluice.internal.reject.RejectTally;
import dev.sluice.report.Reject;
import dev.sluice.report.Rejects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/** The rejects of tables whose rows are not yet committed. Closing forgets those not released. */
final class HeldRejects implements AutoCloseable {
  private final RejectSpool spool =
      new RejectSpool(new RejectTally(Long.MAX_VALUE, 0, UnaryOperator.identity()), null);
  private final List<Path> files = new ArrayList<>();

  void hold(Reject reject) {
    spool.add(new BadRecord(0, 0, new byte[0], reject, ""));
  }

  void holdFiles(Rejects rejects) {
    files.addAll(rejects.files());
  }

  /** The rows may be committed, so the files stay. */
  void keepFiles() {
    files.clear();
  }

  void forEach(Consumer<Reject> listener) {
    spool.forEach(record -> listener.accept(record.reject()));
  }

  @Override
  public void close() {
    spool.close();
    for (Path file : files) {
      try {
        Files.deleteIfExists(file);
        Files.deleteIfExists(RejectNames.reasonsOf(file));
      } catch (IOException e) {
        LoggerFactory.getLogger(HeldRejects.class).warn("Could not delete {}", file, e);
      }
    }
  }
}
