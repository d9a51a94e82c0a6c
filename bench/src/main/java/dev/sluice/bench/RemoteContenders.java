package dev.sluice.bench;

import static dev.sluice.bench.Shell.quote;
import static java.util.stream.Collectors.joining;

import dev.sluice.bench.Contender.Kind;
import dev.sluice.testing.FileServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The command, reading a folder from a slow server. The harness runs that, on the same cores. */
final class RemoteContenders {
  private static final String AWS_SETTINGS =
      "AWS_REGION=us-east-1 AWS_ACCESS_KEY_ID=bench AWS_SECRET_ACCESS_KEY=bench AWS_EC2_METADATA_DISABLED=true"
          + " AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null";

  private final Input input;
  private final Duration delay;
  private @Nullable FileServer server;

  RemoteContenders(Input folder, Duration delay) {
    this.input = folder;
    this.delay = delay;
  }

  /** Names each file's address. */
  Contender http() {
    return contender(
        "http",
        data -> {
          FileServer web = server(data);
          return load(
              Data.list(data.packed(input)).stream()
                  .map(file -> quote(web.addressOf(data.folder().relativize(file).toString())))
                  .collect(joining(" ")));
        });
  }

  /** Names the folder as a bucket. */
  Contender s3() {
    return contender(
        "s3",
        data ->
            "%s AWS_ENDPOINT_URL=%s %s"
                .formatted(
                    AWS_SETTINGS,
                    server(data).address(),
                    load(quote("s3://" + data.packed(input).getFileName()))));
  }

  /** A script that names the folder has it read into the page cache first. */
  private Contender contender(String name, Contender.Command command) {
    return new Contender(
        name,
        Kind.SLUICE,
        input,
        data -> ": " + quote(data.packed(input)) + "; no_proxy='*' " + command.script(data));
  }

  private String load(String addresses) {
    Path launcher = Options.ROOT.resolve("sluice");
    return "%s load %s --table %s --json".formatted(quote(launcher), addresses, input.table());
  }

  /** It lasts as long as the harness. */
  private FileServer server(Data data) throws IOException {
    if (server == null) {
      server = FileServer.of(data.folder()).delayedBy(delay);
    }
    return server;
  }
}
