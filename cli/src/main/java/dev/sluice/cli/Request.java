package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The flags that say what to load and where, which both commands take. */
final class Request {
  private final TableFlags table = new TableFlags();
  private final ServerFlags server = new ServerFlags();
  private final InputFlags input = new InputFlags();
  private final ColumnFlags columns = new ColumnFlags();
  private final FailureFlags failure = new FailureFlags();

  List<FlagGroup> groups() {
    return List.of(table, server, input, columns, failure);
  }

  /** Checks every flag before it connects, and then does the work. */
  <R> R run(
      List<String> files,
      UnaryOperator<Loader> more,
      Interruption interruption,
      Function<Loader, R> work) {
    Source source =
        input
            .source(files)
            .beforeStream(interruption::expectStreams)
            .atEndOfStream(interruption::checkEndOfStream);
    Table target = columns.apply(table.table());
    UnaryOperator<Loader> configure =
        loader -> more.apply(failure.apply(server.apply(loader.from(source).into(target))));
    configure.apply(Loader.using(new org.postgresql.ds.PGSimpleDataSource())).check();
    // A pipe in a folder or glob comes to light only later.
    if (files.isEmpty() || files.stream().anyMatch(InputFlags::isPipe)) {
      interruption.expectStreams();
    }
    try (Server connected = Server.open(server, interruption)) {
      interruption.beginWork();
      return work.apply(configure.apply(connected.loader()).cancelWhen(interruption::isRequested));
    }
  }
}
