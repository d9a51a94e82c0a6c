package dev.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file in {@code bench/workloads}: psql scripts, each under a {@code -- [name]} line. */
record Workload(String table) {
  private static final Pattern CREATED_TABLE = Pattern.compile("CREATE TABLE (\\w+)");

  String section(String name) throws IOException {
    return find(name)
        .orElseThrow(() -> new BenchException(table + ".sql has no section [" + name + "]."));
  }

  private Optional<String> find(String name) throws IOException {
    String text = Files.readString(Options.ROOT.resolve("bench/workloads/" + table + ".sql"));
    Matcher section =
        Pattern.compile("(?ms)^-- \\[" + Pattern.quote(name) + "]$(.*?)(?=^-- \\[|\\z)")
            .matcher(text);
    return section.find() ? Optional.of(section.group(1).strip() + "\n") : Optional.empty();
  }

  String create() throws IOException {
    return section("table") + indexes();
  }

  /** The keys and indexes that the server's limit builds after the rows; often none. */
  String indexes() throws IOException {
    return find("indexes").orElse("");
  }

  /** Undoes {@link #create}, and leaves anything else, such as Sluice's ledger, in place. */
  String drop() throws IOException {
    String tables =
        String.join(", ", CREATED_TABLE.matcher(create()).results().map(m -> m.group(1)).toList());
    return "DROP TABLE IF EXISTS " + tables + " CASCADE;\nALTER DATABASE :\"DBNAME\" RESET ALL;\n";
  }
}
