package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import picocli.CommandLine.ArgGroup;

/** The flags that say what to load and where, which both commands take. */
final class Request {
  @ArgGroup(validate = false, order = 1, heading = "%nTable:%n")
  TableFlags table = new TableFlags();

  @ArgGroup(validate = false, order = 2, heading = "%nServer:%n")
  ServerFlags server = new ServerFlags();

  @ArgGroup(validate = false, order = 3, heading = "%nInput:%n")
  InputFlags input = new InputFlags();

  @ArgGroup(validate = false, order = 4, heading = "%nColumns:%n")
  ColumnFlags columns = new ColumnFlags();

  @ArgGroup(validate = false, order = 5, heading = "%nFailure:%n")
  FailureFlags failure = new FailureFlags();

  /** Checks every flag before it connects, and then does the work. */
  <R> R run(
      List<String> files,
      UnaryOperator<Loader> more,
      Interruption interruption,
      Function<Loader, R> work) {
    Source source = input.source(files);
    Table target = columns.apply(table.table());
    UnaryOperator<Loader> configure =
        loader -> more.apply(failure.apply(server.apply(loader.from(source).into(target))));
    configure.apply(Loader.using(new org.postgresql.ds.PGSimpleDataSource())).check();
    try (Server connected = Server.open(server, interruption)) {
      interruption.beginWork();
      return work.apply(configure.apply(connected.loader()).cancelWhen(interruption::isRequested));
    }
  }
}
