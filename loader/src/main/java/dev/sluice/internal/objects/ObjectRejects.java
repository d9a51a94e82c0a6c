package dev.sluice.internal.objects;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.mapping.Names;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.RejectFormat;
import dev.sluice.report.Reject;
import dev.sluice.rows.RecordSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Rejected objects: a file of JSON Lines, and the objects themselves for a listener. */
final class ObjectRejects implements RejectFormat {
  private final RecordSource source;
  private final boolean listened;

  /** The rejects that the source cannot give again, until the listener has had them. */
  private final Map<Long, Object> kept = new ConcurrentHashMap<>();

  ObjectRejects(RecordSource source, boolean listened) {
    this.source = source;
    this.listened = listened;
  }

  Reject of(ObjectBatch batch, int record, RecordError fault) {
    long index = batch.first() + record;
    if (listened && source.recordAt(index).isEmpty()) {
      kept.put(index, batch.record(record));
    }
    return Reports.Reject.ofRecord(fault.at(source.name(), index + 1), batch.record(record));
  }

  /** A reject loses its object in the spool, and one that a merge finds never had it. */
  Reject complete(Reject reject) {
    Object held = kept.remove(reject.line() - 1);
    return Reports.Reject.ofRecord(
        reject, reject.record().or(() -> source.recordAt(reject.line() - 1)).orElse(held));
  }

  @Override
  public Path defaultName() {
    return Path.of(Names.distinct(List.of(source.name())).get(0) + ".rejects.jsonl");
  }

  @Override
  public String header(int input) {
    return "";
  }

  @Override
  public byte[] encode(int input, byte[] text) {
    return text;
  }
}
