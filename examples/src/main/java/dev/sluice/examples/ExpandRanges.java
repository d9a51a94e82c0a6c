package dev.sluice.examples;

import dev.sluice.Source;
import dev.sluice.TableWriter;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BufferedDataSink;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;

/** Turns lines such as "1-10000000" into a row for each number: {@code ExpandRanges DB FILE}. */
public final class ExpandRanges {
  private ExpandRanges() {}

  public static void main(String[] args) throws InterruptedException {
    DataSource dataSource = ConnectionSettings.resolve(args[0]).dataSource();
    var mapping = new RowMapping<Long>(List.of("number"), (number, row) -> row.addLong(number));
    var writer = TableWriter.of(dataSource, "tickets", mapping).allOrNothing();
    try (var sink = BufferedDataSink.transactional(writer).build()) {
      Source.of(Path.of(args[1]))
          .lines()
          .filter(line -> !line.isBlank())
          .map(line -> line.split("-", 2))
          .<Long>expand((range, next) -> {
            long last = Long.parseLong(range[1]);
            for (long number = Long.parseLong(range[0]); number <= last; number++) {
              next.accept(number);
            }
          })
          .into(sink);
      sink.commit();
    }
  }
}
