package dev.sluice.internal.schema;

import static java.util.Objects.requireNonNullElseGet;

import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.columnar.FileRecords;
import dev.sluice.internal.commit.Selection;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.SheetChoice;
import dev.sluice.internal.load.LoadRun;
import dev.sluice.internal.mapping.Companions;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.options.Mode;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One table of a schema's load. */
final class Member implements Companions {
  /** What the tables of one load have in common. */
  static final class Shared {
    private final Set<Long> oids;
    private @Nullable TimeSettings time;

    /** Takes the OID of each table that exists. */
    Shared(Set<Long> oids) {
      this.oids = oids;
    }
  }

  final TableContext context;

  /** The table's description, if it exists. */
  @Nullable TableInfo info;

  private final NamedInputs input;
  private final Shared shared;
  private ToLongFunction<Session> lastDeletion = _ -> 0;

  Member(TableContext context, NamedInputs input, Shared shared) {
    this.context = context;
    this.input = input;
    this.shared = shared;
  }

  LoadRun start(
      Connector connector, ReadSettings given, TableSettings ofSet, Mode mode, RunSettings run) {
    ReadSettings read = given.clone();
    read.sheet = input.sheet() == null ? given.sheet : new SheetChoice(input.sheet(), 0);
    TableSettings table = ofSet.clone();
    table.name = context.name().sql();
    table.schema = null;
    table.companions = this;
    table.mode = mode;
    table.before = null;
    table.after = null;
    return new LoadRun(
        connector, FileRecords.of(input::inputs, read, run), Selection.ALL, table, run);
  }

  @Override
  public boolean includes(long oid) {
    return shared.oids.contains(oid);
  }

  @Override
  public TableContext context(Supplier<TableContext> find) {
    return context;
  }

  @Override
  public TableInfo info(Supplier<TableInfo> lockAndRead) {
    return requireNonNullElseGet(info, lockAndRead);
  }

  @Override
  public TimeSettings time(Supplier<TimeSettings> find) {
    shared.time = requireNonNullElseGet(shared.time, find);
    return shared.time;
  }

  @Override
  public long deleteLast(Session session, ToLongFunction<Session> deletion) {
    lastDeletion = deletion;
    return 0;
  }

  /** Deletes what had to wait for the other tables, and returns how many rows that was. */
  long finish(Session session) {
    return lastDeletion.applyAsLong(session);
  }
}
