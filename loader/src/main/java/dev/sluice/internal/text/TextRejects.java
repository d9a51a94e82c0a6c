package dev.sluice.internal.text;

import dev.sluice.internal.format.Document;
import dev.sluice.internal.source.RejectFormat;
import dev.sluice.options.Format;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** Writes rejected records as they were read, under their header. */
record TextRejects(List<Document> documents) implements RejectFormat {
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
        dot > 0
            ? plain.substring(dot)
            : first.dialect().format() == Format.JSONL ? ".jsonl" : ".csv";
    return Path.of((dot > 0 ? plain.substring(0, dot) : plain) + ".rejects" + extension);
  }

  @Override
  public String header(int input) {
    Document document = documents.get(input);
    return (document.encoding().byteOrderMark() ? "\uFEFF" : "")
        + document.dialect().preamble().headerText();
  }

  @Override
  public byte[] encode(int input, byte[] text) {
    return documents.get(input).encoding().restore(text);
  }
}
