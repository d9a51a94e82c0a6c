package dev.sluice.bench;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sluice.bench.Result.Entry;
import dev.sluice.bench.Result.Run;
import dev.sluice.bench.Target.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Writes every run and verdict, for other programs to read. */
final class JsonReport {
  private final JsonGenerator json;

  private interface Fields<T> {
    void write(T item) throws IOException;
  }

  private JsonReport(JsonGenerator json) {
    this.json = json;
  }

  static void write(Path file, List<String> setup, List<Result> results, List<Verdict> means)
      throws IOException {
    try (JsonGenerator json = new JsonFactory().createGenerator(Files.newOutputStream(file))) {
      JsonReport report = new JsonReport(json.useDefaultPrettyPrinter());
      json.writeStartObject();
      json.writeFieldName("setup");
      json.writeArray(setup.toArray(String[]::new), 0, setup.size());
      report.objects("scenarios", results, report::scenario);
      report.objects("geometricMeans", means, report::verdict);
      json.writeEndObject();
    }
  }

  private void scenario(Result result) throws IOException {
    json.writeStringField("name", result.scenario().name());
    objects("contenders", result.entries(), this::contender);
    objects("targets", result.verdicts(), this::verdict);
  }

  private void contender(Entry entry) throws IOException {
    json.writeStringField("name", entry.name());
    json.writeNumberField("rows", entry.rows);
    json.writeStringField("failure", entry.failure);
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
    json.writeStringField("claim", verdict.claim());
    json.writeStringField("measured", verdict.measured());
    json.writeStringField("status", verdict.status().name().toLowerCase(Locale.ROOT));
  }

  private void number(String name, double value) throws IOException {
    if (Double.isNaN(value)) {
      json.writeNullField(name);
    } else {
      json.writeNumberField(name, Math.round(value * 1000) / 1000.0);
    }
  }

  private <T> void objects(String name, List<T> items, Fields<T> fields) throws IOException {
    json.writeArrayFieldStart(name);
    for (T item : items) {
      json.writeStartObject();
      fields.write(item);
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
