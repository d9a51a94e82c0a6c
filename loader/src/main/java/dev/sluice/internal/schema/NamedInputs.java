package dev.sluice.internal.schema;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.Origin;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.SheetText;
import java.io.File;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of one table.
 *
 * @param name that of their file without its extensions, of their folder, or of their sheet
 * @param sheet the workbook's sheet, or null
 */
record NamedInputs(String name, List<Input> inputs, @Nullable String sheet) {
  private static final Pattern EXTENSIONS =
      Pattern.compile(
          "(?i)(\\.(csv|tsv|tab|psv|txt|text|dat|copy|json|jsonl|ndjson|parquet|snappy|xlsx|xlsm|zip|gz|zst|zstd|bz2|xz|lz4))+$|\\.[^.]*$");

  /** Returns one for each file, and for each sheet of a workbook that is named by itself. */
  static List<NamedInputs> of(Origin.Found origin, ReadSettings read, Runnable checkpoint) {
    List<Input> inputs = origin.inputs();
    Input first = inputs.getFirst();
    if (!inputs.stream().allMatch(Input::rereadable)) {
      throw new Failure(
          Message.of("--schema takes its tables' names from files, so it cannot read a stream."),
          "");
    }
    String folder = folderOf(origin, inputs);
    boolean isNamed = inputs.size() == 1 && folder.equals(slashed(first.name()) + "/");
    List<String> sheets =
        isNamed && read.sheet == null ? SheetText.withData(first, checkpoint::run) : List.of();
    if (!sheets.isEmpty()) {
      return sheets.stream().map(sheet -> new NamedInputs(sheet, inputs, sheet)).toList();
    }
    return inputs.stream()
        .map(input -> new NamedInputs(nameOf(slashed(input.name()), folder), List.of(input), null))
        .toList();
  }

  /** Returns the start that the names below the origin have. An archive counts as a folder. */
  private static String folderOf(Origin.Found origin, List<Input> inputs) {
    String first = slashed(origin.files().getFirst().name());
    String named =
        slashed(origin.origin()).replaceAll("(?<!:)/+", "/").replaceFirst("(?<!/)/$", "");
    if (first.startsWith(named + "/")) {
      return named + "/";
    }
    boolean isGlob = !first.equals(named) && named.matches("(?s)(?!https?:).*[*?\\[{].*");
    return isGlob ? named.replaceFirst("(?s)[^/]*[*?\\[{].*", "") : wrapped(first + "/", inputs);
  }

  /** Zipping a folder puts it around all the entries. */
  private static String wrapped(String archive, List<Input> entries) {
    String first = entries.getFirst().name();
    String top =
        first.startsWith(archive)
            ? first.substring(0, first.indexOf('/', archive.length()) + 1)
            : "";
    return !top.isEmpty() && entries.stream().allMatch(entry -> entry.name().startsWith(top))
        ? top
        : archive;
  }

  private static String slashed(String path) {
    return path.replace(File.separatorChar, '/');
  }

  private static String nameOf(String path, String folder) {
    String below =
        path.startsWith(folder)
            ? path.substring(folder.length())
            : path.substring(path.lastIndexOf('/') + 1);
    return EXTENSIONS.matcher(below.replaceFirst("(?s)/.*", "")).replaceFirst("");
  }

  String describe() {
    return sheet == null
        ? inputs.getFirst().name()
        : "The sheet " + Words.quoted(sheet) + " of " + inputs.getFirst().name();
  }

  /** Returns all the inputs that are for one table. */
  static NamedInputs join(List<NamedInputs> parts) {
    NamedInputs first = parts.getFirst();
    if (parts.size() > 1 && parts.stream().anyMatch(part -> part.sheet != null)) {
      throw new Failure(
          first.describe() + " and " + Words.quoted(parts.get(1).name) + " are for the same table.",
          Message.of("Load a sheet by itself, with --sheet and --table."));
    }
    return new NamedInputs(
        first.name, parts.stream().flatMap(part -> part.inputs.stream()).toList(), first.sheet);
  }
}
