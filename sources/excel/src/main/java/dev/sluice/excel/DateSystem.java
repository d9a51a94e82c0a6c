package dev.sluice.excel;

import dev.sluice.excel.NumberFormat.Meaning;
import dev.sluice.spi.WorkbookReader.CellType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** How a workbook counts its days. Times are taken to the millisecond, as Excel shows them. */
enum DateSystem {
  /** Day 1 is 1 January 1900, and day 60 is a 29 February that never was. */
  EXCEL_1900(LocalDate.of(1899, 12, 30)),
  /** The same from March 1900, and true to the calendar before it, as LibreOffice counts. */
  TRUE_1900(LocalDate.of(1899, 12, 30)),
  EXCEL_1904(LocalDate.of(1904, 1, 1));

  private static final long DAY = 86_400_000;
  private static final int FALSE_LEAP_DAY = 60;
  private static final double MOST_DAYS = 1e8;
  private static final int LAST_YEAR = 9999;

  private final long epochDay;

  DateSystem(LocalDate epoch) {
    epochDay = epoch.toEpochDay();
  }

  /** Reads a count of days. */
  Value ofSerial(String stored, Meaning meaning) {
    double days;
    try {
      days = Double.parseDouble(stored);
    } catch (NumberFormatException e) {
      return impossible(stored);
    }
    long millis = Math.round(days * DAY);
    long day = Math.floorDiv(millis, DAY);
    if (Double.isNaN(days) || Math.abs(days) > MOST_DAYS) {
      return impossible(stored);
    } else if (meaning == Meaning.DURATION || (meaning == Meaning.TIME && millis < 0)) {
      return duration(millis);
    } else if (day == 0 && (meaning == Meaning.TIME || (this == EXCEL_1900 && millis > 0))) {
      return time(millis);
    }
    if (this == EXCEL_1900 && day <= FALSE_LEAP_DAY) {
      if (day <= 0 || day == FALSE_LEAP_DAY) {
        // Excel shows a negative day as ####, and writers differ on which day it is.
        return impossible(day < 0 ? stored : day == 0 ? "1900-01-00" : "1900-02-29");
      }
      day++;
    }
    LocalDate date = LocalDate.ofEpochDay(epochDay + day);
    return date.getYear() < 1 || date.getYear() > LAST_YEAR
        ? impossible(stored)
        : dateTime(date, Math.floorMod(millis, DAY), meaning);
  }

  /** Reads a date, time or duration in ISO 8601, as strict Open XML has them. */
  Value ofIso(String stored, Meaning meaning) {
    try {
      // Excel writes more digits than a nanosecond has, and takes no notice of a Z.
      String text = stored.strip().replaceFirst("(\\.\\d{9})\\d+", "$1").replaceFirst("Z$", "");
      if (text.contains("P")) {
        return duration(rounded(Duration.parse(text).toNanos()));
      } else if (text.indexOf('-') < 0) {
        long millis = rounded(LocalTime.parse(text.replace("T", "")).toNanoOfDay());
        return meaning == Meaning.DURATION ? duration(millis) : time(millis);
      }
      LocalDateTime moment = LocalDateTime.parse(text.contains("T") ? text : text + "T00:00");
      long millis = rounded(moment.toLocalTime().toNanoOfDay());
      LocalDate date = moment.toLocalDate().plusDays(millis / DAY);
      long day = date.toEpochDay() - epochDay;
      if (meaning == Meaning.DURATION) {
        return duration(countOf(day) * DAY + millis % DAY);
      }
      return meaning == Meaning.TIME && countOf(day) == 0
          ? time(millis % DAY)
          : dateTime(date, millis % DAY, meaning);
    } catch (DateTimeException | ArithmeticException e) {
      return impossible(stored);
    }
  }

  /** Returns the number that the workbook has for a day this long after the epoch. */
  private long countOf(long day) {
    return this == EXCEL_1900 && day >= 1 && day <= FALSE_LEAP_DAY ? day - 1 : day;
  }

  private static long rounded(long nanos) {
    return Math.round(nanos / 1e6);
  }

  private static Value impossible(String text) {
    return new Value(CellType.IMPOSSIBLE_DATE, text);
  }

  /** A time that the format hides is still part of the value. */
  private static Value dateTime(LocalDate date, long millis, Meaning meaning) {
    boolean dateOnly = millis == 0 && (meaning == Meaning.DATE || meaning == Meaning.NUMBER);
    return new Value(CellType.DATE_TIME, dateOnly ? date.toString() : date + " " + clock(millis));
  }

  private static Value time(long millis) {
    return new Value(CellType.DATE_TIME, clock(millis));
  }

  private static Value duration(long millis) {
    return new Value(CellType.DURATION, (millis < 0 ? "-" : "") + clock(Math.abs(millis)));
  }

  private static String clock(long millis) {
    long seconds = millis / 1000;
    var text = new StringBuilder();
    appendPair(seconds / 3600, text).append(':');
    appendPair(seconds / 60 % 60, text).append(':');
    appendPair(seconds % 60, text);
    if (millis % 1000 != 0) {
      appendPair(millis % 1000 / 10, text.append('.')).append(millis % 10);
    }
    return text.toString();
  }

  private static StringBuilder appendPair(long number, StringBuilder text) {
    return text.append(number < 10 ? "0" : "").append(number);
  }
}
