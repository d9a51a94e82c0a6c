package dev.sluice.spi;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Reads the cells of an Excel workbook. The loader finds it with {@link java.util.ServiceLoader}
 * when a zip archive turns out to be an office document.
 */
public interface WorkbookReader {
  /**
   * Returns the sheets in the order of their tabs.
   *
   * @throws WorkbookException if the document is not a workbook that this can read
   */
  List<Sheet> sheets(Parts parts) throws IOException;

  /** The files in the archive, by names such as {@code xl/workbook.xml}, in any letter case. */
  interface Parts {
    /** Returns the unpacked size of a part, or nothing if there is no such part. */
    OptionalLong size(String name);

    /** Opens a part. Its checksum is checked when it is read to its end. */
    InputStream open(String name) throws IOException;
  }

  /** One tab of a workbook. It holds nothing open. */
  interface Sheet {
    /** Returns the name on the tab. */
    String name();

    /** Says whether the tab is hidden. */
    boolean isHidden();

    /** Opens the cells, before the first. */
    Cells open() throws IOException;
  }

  /** Steps through the cells that hold something, row by row and from left to right. */
  interface Cells extends Closeable {
    /** Moves to the next cell, or returns false at the end of the sheet. */
    boolean next() throws IOException;

    /** Returns the present cell. */
    Cell cell() throws IOException;

    /** Returns the part of the sheet that has been read, from 0 to 1. */
    double fraction();

    /**
     * Returns, at the end of the sheet, the merged range of several rows that reaches furthest
     * down.
     */
    Optional<MergedRange> lowestMergedRange();
  }

  /**
   * What a cell holds.
   *
   * @param row from 1
   * @param column from 0
   * @param type what kind of value it is
   * @param text the value, spelled as its type says
   */
  record Cell(int row, int column, CellType type, String text) {}

  /**
   * Cells that are shown as one.
   *
   * @param reference such as {@code A2:A5}
   * @param lastRow from 1
   */
  record MergedRange(String reference, int lastRow) {}

  /** The kinds of value, each with one spelling. */
  enum CellType {
    /** Any text. A cell whose text is empty counts as empty. */
    TEXT,
    /** A number with a decimal point and no separators. */
    NUMBER,
    /** {@code TRUE} or {@code FALSE}. */
    BOOLEAN,
    /** A date, a time of day, or both with a space between them, as in ISO 8601. */
    DATE_TIME,
    /** Hours, minutes and seconds, such as {@code 27:30:00}. */
    DURATION,
    /** An error value, such as {@code #N/A}. */
    ERROR,
    /** A formula, with its equals sign, whose result the workbook does not hold. */
    UNCALCULATED,
    /** What is shown as a date and is none, such as {@code 1900-02-29}. */
    IMPOSSIBLE_DATE
  }
}
