package dev.sluice.internal.objects;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.ObjectConverter;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.Wire;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.Slot;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.table.SequenceCatchUp;
import dev.sluice.internal.write.Destination;
import dev.sluice.internal.write.RowWriter;
import dev.sluice.options.Method;
import dev.sluice.rows.RowMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** A mapping bound to a table as the catalog described it. It lends converters to the workers. */
final class Binding<T> {
  private final RowMapping<T> mapping;
  private final Site site;
  private final TableInfo table;
  private final List<Slot> slots = new ArrayList<>();
  private final Map<String, String> settings;
  private final Destination destination;
  private final String signature;
  final SequenceCatchUp sequences;
  private final Queue<ObjectConverter<T>> converters = new ConcurrentLinkedQueue<>();

  Binding(Session session, String tableName, RowMapping<T> mapping, Method wanted) {
    this.mapping = mapping;
    site = Site.find(session, tableName);

    TimeSettings time = TimeSettings.resolve(session, null, null);
    settings = time.asSettings(null);
    session.set(settings);
    table = Catalog.lockAndRead(session, site, "");
    signature = Catalog.signature(session, table);
    var matcher = new ColumnMatcher(table, new TableSettings(), false);
    mapping
        .columns()
        .forEach(name -> slots.add(Slot.of(matcher.named(name, "The mapping"), slots.size())));
    Set<String> provided = slots.stream().map(Slot::name).collect(Collectors.toSet());
    time.requireKnownFor(session, table, provided, Map.of(), List.of(), false);
    sequences = SequenceCatchUp.of(session, table, provided);
    Method method = table.whyNotCopy() == null ? wanted : Method.INSERT;
    var wire = new Wire(method, time.offsets(session, false), time.zoneKnown(), null);
    destination = new Destination(table.sql(), wire, Transform.NONE, table.maySuppressRows());
  }

  /** Locks the table for a new transaction, and says whether this binding still describes it. */
  boolean holdsFor(Session session) {
    session.set(settings);
    session.execute(site.lock());
    return Catalog.signature(session, table).equals(signature);
  }

  /** Converts on this thread, and then sends while holding the session's monitor. */
  void write(Session session, List<T> batch) {
    ObjectConverter<T> converter =
        Objects.requireNonNullElseGet(
            converters.poll(), () -> new ObjectConverter<>(mapping, slots, destination.wire()));
    Payload payload = converter.convert(batch);
    sequences.sent(session, payload);
    synchronized (session) {
      try {
        RowWriter writer = destination.writerOn(session, false);
        writer.write(payload, 0, payload.rows());
        writer.finish();
      } catch (DbError e) {
        if (e.is("25P02")) {
          // Another worker's batch has failed this transaction, and that error is the one to
          // report.
          return;
        }
        int row = e.hintedRow();
        String which =
            e.isAboutARow() && row >= 0 && row < batch.size()
                ? " The record is " + Words.shortened(String.valueOf(batch.get(row)), 300)
                : "";
        throw new Failure(
            table.name() + " refused a batch: " + e.describe() + which, "", e.getCause());
      }
    }
    converters.add(converter);
  }
}
