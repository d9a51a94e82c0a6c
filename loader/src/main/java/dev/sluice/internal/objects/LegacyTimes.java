package dev.sluice.internal.objects;

import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.postgresql.PGStatement;

/**
 * Reads {@link Date} and {@link Calendar} as JDBC does. With both the clock's reading and its
 * offset, a timestamp keeps the first, and a timestamptz keeps the instant.
 */
@SuppressWarnings("JavaUtilDate")
final class LegacyTimes {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private LegacyTimes() {}

  static Temporal of(Date date) {
    // What the driver returns for infinite values.
    if (date.getTime() == PGStatement.DATE_POSITIVE_INFINITY) {
      return LocalDate.MAX;
    } else if (date.getTime() == PGStatement.DATE_NEGATIVE_INFINITY) {
      return LocalDate.MIN;
    }
    OffsetDateTime time = at(date.getTime(), TimeZone.getDefault());
    if (date instanceof Timestamp timestamp) {
      return time.withNano(timestamp.getNanos());
    }
    return date instanceof java.sql.Date
        ? time.toLocalDate()
        : date instanceof Time ? time.toLocalTime() : time;
  }

  static Temporal of(Calendar calendar) {
    return at(calendar.getTimeInMillis(), calendar.getTimeZone());
  }

  /** By fields, since java.time has other old offsets, and no Julian days before 1582. */
  private static OffsetDateTime at(long epochMillis, TimeZone zone) {
    var clock = new GregorianCalendar(zone);
    clock.setTimeInMillis(epochMillis);
    int year = clock.get(Calendar.YEAR);
    return OffsetDateTime.of(
        LocalDate.of(
            clock.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            clock.get(Calendar.MONTH) + 1,
            clock.get(Calendar.DAY_OF_MONTH)),
        LocalTime.of(
            clock.get(Calendar.HOUR_OF_DAY),
            clock.get(Calendar.MINUTE),
            clock.get(Calendar.SECOND),
            clock.get(Calendar.MILLISECOND) * NANOS_PER_MILLI),
        ZoneOffset.ofTotalSeconds(zone.getOffset(epochMillis) / 1000));
  }
}
