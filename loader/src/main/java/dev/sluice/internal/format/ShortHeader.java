package dev.sluice.internal.format;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Sample.Row;
import java.util.List;

/** A header that names fewer fields than every row has, as R writes one over its row names. */
final class ShortHeader {
  private static final String ROW_NAME = "row_name";

  private ShortHeader() {}

  /** Throws, since setting bad rows aside would leave none. */
  static void refuse(String file, Row header, List<Row> data, boolean creates) {
    int named = header.cells().size();
    int found = data.isEmpty() ? 0 : data.getFirst().cells().size();
    if (found <= named
        || data.size() < 2
        || data.stream().anyMatch(row -> row.cells().size() != found)) {
      return;
    }
    Message names = Message.of("Name every field with --header --columns");
    if (found == named + 1
        && data.stream().map(row -> row.cells().getFirst()).distinct().count() == data.size()) {
      names =
          Message.of(
              "If the first is a row name, as R writes one, use --header --columns %s%s",
              ROW_NAME + "," + String.join(",", header.cells()),
              creates ? Message.of("") : Message.of(" --ignore %s", ROW_NAME));
    }
    RecordError fault =
        RecordError.malformed(
            "the record has %s, not %s, and so have those after it."
                .formatted(Words.count(found, "field"), Words.count(named)),
            Message.of("%s. If a value holds the delimiter, put quotes around it", names));
    throw new Failure(fault.at(file, data.getFirst().line()), fault.wayOut());
  }
}
