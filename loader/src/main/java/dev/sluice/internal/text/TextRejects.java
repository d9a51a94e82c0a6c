package dev.sluice.internal.text;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.format.Document;
import dev.sluice.internal.input.RecordsPath;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.RejectFormat;
import dev.sluice.options.Format;
import dev.sluice.report.Reject;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes rejected records as they were read, under their header, and a sheet's rows as CSV. */
final class TextRejects implements RejectFormat {
  private final List<Document> documents;
  private final Map<Integer, Optional<FolderRejects>> writers = new ConcurrentHashMap<>();
  private final Map<String, Optional<Document>> byName = new ConcurrentHashMap<>();
  private volatile @Nullable Layouts layouts;

  TextRejects(List<Document> documents) {
    this.documents = documents;
  }

  /** Takes the layouts by which the coming records are read. */
  void follow(Layouts bound) {
    layouts = bound;
    writers.clear();
  }

  private Optional<FolderRejects> writer(int input) {
    Layouts bound = requireNonNull(layouts);
    return writers.computeIfAbsent(
        input, _ -> Optional.ofNullable(FolderRejects.of(bound.of(input), bound.matcher())));
  }

  /** The file is in the current folder, and named after the first input. */
  @Override
  public Path defaultName() {
    Document first = documents.get(0);
    String name = first.name();
    String file =
        name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf(File.separatorChar)) + 1);
    String plain = file.replaceFirst("(?i)\\.(gz|zst|bz2|xz|zip)$", "");
    int dot = plain.lastIndexOf('.');
    String extension =
        dot > 0 && first.sheet() == null
            ? plain.substring(dot)
            : first.dialect().format() == Format.JSONL ? ".jsonl" : ".csv";
    return Path.of((dot > 0 ? plain.substring(0, dot) : plain) + ".rejects" + extension);
  }

  @Override
  public String header(int input) {
    Document document = documents.get(input);
    return (document.encoding().byteOrderMark() ? "\uFEFF" : "")
        + writer(input)
            .map(FolderRejects::header)
            .orElse(document.dialect().preamble().headerText());
  }

  @Override
  public byte[] record(int input, byte[] original) {
    byte[] record = writer(input).map(writer -> writer.record(original)).orElse(original);
    RecordsPath path = documents.get(input).settings().recordsArray();
    return path == null ? record : path.enclose(record);
  }

  @Override
  public String folders(int input) {
    return writer(input).isPresent() ? "" : documents.get(input).folderPath();
  }

  @Override
  public byte[] encode(int input, byte[] text) {
    Document document = documents.get(input);
    return document.sheet() == null
        ? document.encoding().restore(text)
        : sheetRejects(document).orElseThrow().asCsv(text);
  }

  @Override
  public Reject locate(Reject reject) {
    return byName
        .computeIfAbsent(
            reject.file(),
            name -> documents.stream().filter(d -> d.name().equals(name)).findFirst())
        .filter(document -> document.sheet() != null)
        .map(document -> {
          int field =
              sheetRejects(document).map(sheet -> sheet.fieldOf(reject.column())).orElse(-1);
          return Reports.Reject.at(document.placeInSheet(reject.line(), field), reject);
        })
        .orElse(reject);
  }

  private Optional<SheetRejects> sheetRejects(Document document) {
    return Optional.ofNullable(layouts)
        .flatMap(all ->
            Optional.ofNullable(all.ifBound(document.index()))
                .map(layout -> new SheetRejects(layout, all.matcher().isIgnored(""))));
  }
}
