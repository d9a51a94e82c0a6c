package dev.sluice.bench;

import dev.sluice.bench.Result.Entry;
import dev.sluice.bench.Result.Run;
import dev.sluice.bench.Target.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;

/** Writes every run and verdict, for other programs to read. */
final class JsonReport {
  private static final ObjectWriteContext INDENTED =
      new ObjectWriteContext.Base() {
        @Override
        public PrettyPrinter getPrettyPrinter() {
          return new DefaultPrettyPrinter();
        }
      };

  private final JsonGenerator json;

  private interface Fields<T> {
    void write(T item) throws IOException;
  }

  private JsonReport(JsonGenerator json) {
    this.json = json;
  }

  static void write(Path file, List<String> setup, List<Result> results, List<Verdict> means)
      throws IOException {
    try (JsonGenerator json =
        new JsonFactory().createGenerator(INDENTED, Files.newOutputStream(file))) {
      JsonReport report = new JsonReport(json);
      json.writeStartObject();
      json.writeName("setup");
      json.writeArray(setup.toArray(String[]::new), 0, setup.size());
      report.objects("scenarios", results, report::scenario);
      report.objects("geometricMeans", means, report::verdict);
      json.writeEndObject();
    }
  }

  private void scenario(Result result) throws IOException {
    json.writeStringProperty("name", result.scenario().name());
    objects("contenders", result.entries(), this::contender);
    objects("targets", result.verdicts(), this::verdict);
  }

  private void contender(Entry entry) throws IOException {
    json.writeStringProperty("name", entry.name());
    json.writeNumberProperty("rows", entry.rows);
    json.writeStringProperty("failure", entry.failure);
    number("seconds", entry.seconds());
    objects("runs", entry.runs, this::run);
  }

  private void run(Run run) throws IOException {
    number("seconds", run.seconds());
    number("clientCpuSeconds", run.clientCpu());
    number("serverCpuSeconds", run.serverCpu());
    number("peakMegabytes", run.megabytes());
  }

  private void verdict(Verdict verdict) throws IOException {
    json.writeStringProperty("claim", verdict.claim());
    json.writeStringProperty("measured", verdict.measured());
    json.writeStringProperty("status", verdict.status().name().toLowerCase(Locale.ROOT));
  }

  private void number(String name, double value) throws IOException {
    if (Double.isNaN(value)) {
      json.writeNullProperty(name);
    } else {
      json.writeNumberProperty(name, Math.round(value * 1000) / 1000.0);
    }
  }

  private <T> void objects(String name, List<T> items, Fields<T> fields) throws IOException {
    json.writeArrayPropertyStart(name);
    for (T item : items) {
      json.writeStartObject();
      fields.write(item);
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
