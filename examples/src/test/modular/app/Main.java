package app;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.options.Commit;
import dev.sluice.rows.RowMapping;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Loads the files and a private record into the table t. */
public final class Main {
  private record Place(int id, String name) {}

  public static void main(String[] args) {
    Loader loader =
        Loader.using(ConnectionSettings.resolve(args[0], Map.of())).into(Table.named("t"));
    for (String file : List.of(args).subList(1, args.length)) {
      loader.from(Source.of(Path.of(file))).commit(Commit.BATCH).run();
    }
    loader.from(Source.of(List.of(new Place(3, "Riga")), RowMapping.of(Place.class))).run();
    System.out.println(Main.class.getModule() + " used " + Loader.class.getModule());
  }
}
