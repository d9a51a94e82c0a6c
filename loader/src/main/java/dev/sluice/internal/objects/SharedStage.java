package dev.sluice.internal.objects;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.commit.CommitResult;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.internal.load.FailureReport;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.HeldScratch;
import dev.sluice.internal.table.Scratch;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.internal.value.PgType;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.MissingFields;
import dev.sluice.options.Setting;
import dev.sluice.options.Wording;
import dev.sluice.report.ColumnType;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Counts;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stage that other processes write to, until it is published. */
public final class SharedStage implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SharedStage.class);

  /** Names only what a staged load takes. */
  public static final Wording WORDING =
      Wording.METHODS.only(
          EnumSet.of(Setting.MODE, Setting.KEY, Setting.MAX_DELETES, Setting.DEFER));

  private final TableSettings settings;
  private final Sessions sessions;
  private final HeldScratch scratch;
  private final TableContext context;
  private final TableName name;
  private final Stage stage;
  private @Nullable CommitResult published;

  public SharedStage(Connector connector, TableSettings settings, List<String> names) {
    Compatibility.refuse(
        settings.schema != null,
        Message.of("A writer fills one table, so it does not take --schema."));
    Compatibility.check(settings, new RunSettings());
    Compatibility.refuse(
        settings.transforms()
            || settings.create
            || settings.extraFields != ExtraFields.FAIL
            || settings.missingFields != MissingFields.DEFAULT
            || settings.before != null
            || settings.after != null,
        "A staged load takes only a table's mode, key and deferring.");
    this.settings = settings;
    scratch = new HeldScratch(connector, LOG::info);
    sessions = scratch.sessions();
    Session session = scratch.guard();
    try {
      context = TableContext.find(session, settings.name);
      Scratch.sweep(session, context);
      TargetTable target = TargetTable.open(session, context, settings);
      TableInfo table = target.info();
      var matcher = new ColumnMatcher(table, settings, false);
      List<Column> columns =
          names.stream().map(column -> matcher.named(column, "The input")).toList();
      requireEnough(table, columns, target.key());
      name = Scratch.newName(context.name().schema());
      stage = new Stage(name.sql(), new Staging(columns, false, false));
      // A crash empties it, which publishing notices by the count.
      stage.create(session, "UNLOGGED");
      session.execute("ALTER TABLE " + name.sql() + " SET (autovacuum_enabled = false)");
      scratch.publish(name, table);
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  private void requireEnough(
      TableInfo table, List<Column> columns, @Nullable Constraint matchedBy) {
    Set<String> given = columns.stream().map(Column::name).collect(Collectors.toSet());
    if (given.size() < columns.size()) {
      throw new Failure(
          "Two of the input's columns are for the same column of " + table.name() + ".", "");
    }
    TargetTable.requireKey(matchedBy, "The input", given);
    for (Column column :
        settings.mode.usesKey() || table.is(TableInfo.Trait.TRIGGERS)
            ? List.<Column>of()
            : table.columns()) {
      if (column.notNull() && column.defaultSql() == null && !given.contains(column.name())) {
        throw new Failure(
            "The input lacks the column "
                + column.name()
                + ", which is NOT NULL and has no default.",
            "");
      }
    }
  }

  public String name() {
    return name.sql();
  }

  public List<Map.Entry<String, String>> columns() {
    return stage.staging().columns().stream()
        .map(column -> Map.entry(column.name(), column.type().names().base()))
        .toList();
  }

  public List<ColumnType> types() {
    return stage.staging().columns().stream().map(column -> describe(column.type())).toList();
  }

  private static ColumnType describe(PgType type) {
    return new Reports.ColumnType(
        type.names().base(),
        type.names().bare(),
        Optional.ofNullable(type.element()).map(SharedStage::describe),
        type.isJson());
  }

  /** Once the rows are committed, or may be, they are never moved again. */
  public synchronized Counts publish(Map<Long, Long> rowsByAttempt) {
    try {
      return publishOnce(rowsByAttempt);
    } catch (RuntimeException e) {
      throw FailureReport.exception(
          e, published == null ? CommitStatus.NOTHING : published.status(), WORDING);
    }
  }

  private Counts publishOnce(Map<Long, Long> rowsByAttempt) {
    if (published != null) {
      throw new Failure(
          "The stage is already published, or may be. Doing it again could double its rows.", "");
    }
    try {
      published = new StagePublication(sessions, context, settings, stage, rowsByAttempt).run();
      return published.requireAll();
    } catch (DbError e) {
      String what =
          e.isConnectionLoss()
              ? "The connection to the server failed: "
              : context.name() + " refused the rows: ";
      throw new Failure(e.kind(), what + e.describe(), "", e);
    }
  }

  @Override
  public void close() {
    scratch.close();
  }
}
