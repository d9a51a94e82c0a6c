package dev.sluice.internal.create;

import dev.sluice.internal.spelling.DateSpelling;
import dev.sluice.internal.spelling.NumberSpelling;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** The kinds of value that one field has held, from which follows a type that holds them all. */
final class Profile {
  static final int INTEGER = 1;
  static final int DECIMAL = 1 << 1;

  /** A number with a decimal comma, separators or an unusual minus. */
  static final int LOCAL_NUMBER = 1 << 2;

  static final int BOOLEAN = 1 << 3;
  static final int LETTER_T = 1 << 4;
  static final int LETTER_F = 1 << 5;
  static final int DATE = 1 << 6;
  static final int TIMESTAMP = 1 << 7;
  static final int TIMESTAMPTZ = 1 << 8;
  static final int TIME = 1 << 9;
  static final int UUID = 1 << 10;
  static final int NESTED = 1 << 11;
  static final int TEXT = 1 << 12;
  static final int INTERVAL = 1 << 13;
  static final int BYTES = 1 << 14;

  /** A word such as NA, which is text unless the user makes it a spelling of NULL. */
  static final int MARKER = 1 << 15;

  private static final int DATES = DATE | TIMESTAMP | TIMESTAMPTZ;
  private static final int NUMBERS = INTEGER | DECIMAL | LOCAL_NUMBER;

  /** Up to this many odd values are worth pointing out: a totals row, or a row of units. */
  private static final int FEW = 2;

  int kinds;

  /** The kinds, if every number that fits the user's date format is taken as a date. */
  int kindsByFormat;

  int decimalMarks = NumberSpelling.POINT | NumberSpelling.COMMA;
  int dateOrders = new DateSpelling().all();
  boolean sawPoint;
  boolean sawComma;

  /** Whether a year of two digits would be in the future, and no setting says that it is. */
  boolean doubtfulCentury;

  final Set<String> markers = new TreeSet<>();
  long markerCount;
  long typed;
  long texts;
  String firstText = "";
  long firstTextOrdinal = Long.MAX_VALUE;

  /** Where the field first appears, for the order of the columns. */
  long position;

  /** Says whether more values could still change the type, or the note about it. */
  boolean isOpen() {
    return texts <= FEW;
  }

  void merge(Profile other) {
    kinds |= other.kinds;
    kindsByFormat |= other.kindsByFormat;
    doubtfulCentury |= other.doubtfulCentury;
    markers.addAll(other.markers);
    decimalMarks &= other.decimalMarks;
    dateOrders &= other.dateOrders;
    sawPoint |= other.sawPoint;
    sawComma |= other.sawComma;
    markerCount += other.markerCount;
    typed += other.typed;
    texts += other.texts;
    position = Math.min(position, other.position);
    if (other.firstTextOrdinal < firstTextOrdinal) {
      firstTextOrdinal = other.firstTextOrdinal;
      firstText = other.firstText;
    }
  }

  /** Says whether the column's own values prove a decimal comma. */
  boolean provesComma() {
    return only(NUMBERS) && sawComma && decimalMarks == NumberSpelling.COMMA;
  }

  boolean provesPoint() {
    return only(NUMBERS) && sawPoint && decimalMarks == NumberSpelling.POINT;
  }

  boolean isNearlyTyped() {
    return texts > 0 && texts + markerCount <= FEW && typed > texts && (kinds & NESTED) == 0;
  }

  /** Says whether the values are numbers that the user's format makes dates. */
  boolean isDatedByFormat() {
    return (kinds & NUMBERS) != 0 && kindsByFormat != 0 && (kindsByFormat & ~DATES) == 0;
  }

  /**
   * Returns the profile that the column would have if its markers were NULL, and its century known.
   */
  Profile settled() {
    var settled = new Profile();
    settled.merge(this);
    settled.kinds &= ~MARKER;
    settled.kindsByFormat &= ~MARKER;
    settled.doubtfulCentury = false;
    return settled;
  }

  /**
   * Returns the type. Digits with separators could also be lists, addresses or phone numbers, so
   * they count as numbers only where the file shows that they are.
   *
   * @param commaExpected whether a flag or another column says that the file has decimal commas
   * @param commaDoubted whether commas separate the fields, or another column has decimal points
   */
  String type(boolean commaExpected, boolean commaDoubted) {
    if ((kinds & NESTED) != 0) {
      return "jsonb";
    } else if (isDatedByFormat() && (kinds & TEXT) == 0) {
      return dateType(kindsByFormat);
    } else if (only(INTEGER)) {
      return "bigint";
    } else if (only(INTEGER | DECIMAL)) {
      return "numeric";
    } else if (only(NUMBERS)) {
      boolean marked = sawPoint || sawComma;
      boolean plausible =
          decimalMarks != NumberSpelling.COMMA
              || commaExpected
              || (sawComma && (sawPoint || !commaDoubted));
      return decimalMarks != 0 && (marked || commaExpected) && plausible ? "numeric" : "text";
    } else if (only(BOOLEAN) || (only(BOOLEAN | LETTER_T | LETTER_F) && (kinds & LETTER_T) != 0)) {
      return "boolean";
    } else if (dateOrders != 0 && only(DATES) && !doubtfulCentury) {
      return dateType(kinds);
    } else if (only(TIME | INTERVAL)) {
      return only(TIME) ? "time" : "interval";
    }
    return only(UUID) ? "uuid" : only(BYTES) ? "bytea" : "text";
  }

  private static String dateType(int kinds) {
    return switch (kinds) {
      case DATE -> "date";
      case TIMESTAMP, DATE | TIMESTAMP -> "timestamp";
      case TIMESTAMPTZ -> "timestamptz";
      default -> "text";
    };
  }

  private boolean only(int allowed) {
    return kinds != 0 && (kinds & ~allowed) == 0;
  }
}
