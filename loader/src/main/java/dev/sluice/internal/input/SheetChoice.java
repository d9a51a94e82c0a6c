package dev.sluice.internal.input;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.spi.WorkbookReader.Cells;
import dev.sluice.spi.WorkbookReader.Sheet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which sheet of a workbook is wanted. A name wins over a number.
 *
 * @param name in any letter case, or null
 * @param number counts the visible tabs from 1, and then the hidden ones; or 0
 */
public record SheetChoice(@Nullable String name, int number) {
  public static SheetChoice of(String nameOrNumber) {
    return new SheetChoice(
        nameOrNumber, nameOrNumber.matches("[0-9]{1,9}") ? Integer.parseInt(nameOrNumber) : 0);
  }

  Sheet among(List<Sheet> sheets, String file) {
    List<Sheet> numbered = numbered(sheets);
    return numbered.stream()
        .filter(sheet -> sheet.name().equalsIgnoreCase(name))
        .findFirst()
        .or(() ->
            number >= 1 && number <= numbered.size()
                ? Optional.of(numbered.get(number - 1))
                : Optional.empty())
        .orElseThrow(() ->
            ask(
                "%s has no sheet %s. It has"
                    .formatted(file, name == null ? number : Words.quoted(name)),
                numbered,
                numbered));
  }

  /** Returns the one visible sheet that holds data. A workbook with no data is an empty input. */
  static Sheet only(List<Sheet> sheets, String file) throws IOException {
    List<Sheet> numbered = numbered(sheets);
    List<Sheet> visible = holdingData(sheets, sheet -> !sheet.isHidden());
    if (visible.size() == 1) {
      return visible.getFirst();
    } else if (!visible.isEmpty()) {
      throw ask(file + " has data on " + visible.size() + " sheets:", visible, numbered);
    }
    List<Sheet> hidden = holdingData(sheets, Sheet::isHidden);
    if (!hidden.isEmpty()) {
      throw ask(file + " has data only on hidden sheets:", hidden, numbered);
    }
    return numbered.getFirst();
  }

  /** Says whether this is the sheet that a load with no choice takes. */
  static boolean isOnly(Sheet chosen, List<Sheet> sheets) throws IOException {
    return holdingData(sheets, sheet -> !sheet.isHidden()).equals(List.of(chosen));
  }

  static List<Sheet> holdingData(List<Sheet> sheets, Predicate<Sheet> wanted) throws IOException {
    List<Sheet> found = new ArrayList<>();
    for (Sheet sheet : sheets.stream().filter(wanted).toList()) {
      try (Cells cells = sheet.open()) {
        if (cells.next()) {
          found.add(sheet);
        }
      }
    }
    return found;
  }

  private static List<Sheet> numbered(List<Sheet> sheets) {
    return sheets.stream().sorted(Comparator.comparing(Sheet::isHidden)).toList();
  }

  private static Failure ask(String problem, List<Sheet> listed, List<Sheet> numbered) {
    String list =
        listed.stream()
            .map(sheet ->
                "%s (%d%s)"
                    .formatted(
                        Words.quoted(sheet.name()),
                        numbered.indexOf(sheet) + 1,
                        sheet.isHidden() ? ", hidden" : ""))
            .collect(joining(", "));
    return new Failure(
        problem + " " + list + ".",
        Message.of(
            "Choose one by its name or number, as in --sheet %s.", listed.getFirst().name()));
  }
}
