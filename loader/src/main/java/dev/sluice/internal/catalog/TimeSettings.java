package dev.sluice.internal.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.value.ZoneOffsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The time zone and date order that psql would get. The driver hides both behind its own.
 *
 * @param zone the zone to work in; only a guess unless {@code zoneKnown}
 * @param dateOrder the order set for the database, role or environment; null if none is
 */
public record TimeSettings(String zone, boolean zoneKnown, @Nullable String dateOrder) {
  private static final String QUERY =
      """
      WITH own AS (
        SELECT lower(split_part(setting, '=', 1)) AS name, substr(setting, strpos(setting, '=') + 1) AS value,
          (setrole <> 0)::int * 2 + (setdatabase <> 0)::int AS rank
        FROM pg_db_role_setting, unnest(setconfig) AS setting
        WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
          AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user)))
      SELECT setting, source, reset_val, current_setting('log_timezone') AS log_zone,
        (SELECT value FROM own WHERE name = 'timezone' ORDER BY rank DESC LIMIT 1) AS own_zone,
        (SELECT value FROM own WHERE name = 'datestyle' ORDER BY rank DESC LIMIT 1) AS own_style,
        current_setting('DateStyle') AS style,
        has_table_privilege('pg_file_settings', 'SELECT')
          AND has_function_privilege('pg_show_all_file_settings()', 'EXECUTE') AS reads_files,
        current_setting('is_superuser')::bool AS superuser
      FROM pg_settings WHERE name = 'TimeZone'
      """;

  /** The command line wins over the files, and without either the server runs in GMT. */
  private static final String SERVER_ZONE =
      """
      SELECT coalesce(%s,
        (SELECT setting FROM pg_file_settings WHERE lower(name) = 'timezone' AND error IS NULL ORDER BY seqno DESC LIMIT 1),
        'GMT')
      """;

  private static final String COMMAND_LINE_ZONE =
      "substring(pg_read_file('postmaster.opts') FROM '(?i).*\"(?:--|-c)?timezone=([^\"]+)\"')";

  private static final Pattern UTC = Pattern.compile("(?i)(etc/)?(utc|gmt|uct|zulu|universal)");

  /**
   * Finds each wall-clock time from 1970 to 2069 at which the offset changes: by day, then by
   * quarter hour. A change that falls between quarter hours makes the second before it differ too.
   */
  private static final String OFFSET_CHANGES =
      """
      WITH days AS (
        SELECT day, date_part('epoch', day) - date_part('epoch', day::timestamptz) AS east
        FROM generate_series(timestamp '1970-01-01', '2070-01-01', '1 day') AS day),
      changed AS (SELECT day FROM (SELECT day, east, lead(east) OVER () AS next FROM days) d WHERE east <> next),
      quarters AS (
        SELECT at, date_part('epoch', at) - date_part('epoch', at::timestamptz) AS east,
          date_part('epoch', at) - 900 - date_part('epoch', (at - interval '15 min')::timestamptz) AS earlier
        FROM changed, generate_series(day + interval '15 min', day + interval '1 day', '15 min') AS at)
      SELECT date_part('epoch', at - timestamp '2000-01-01')::bigint, east::int,
        date_part('epoch', at) - 1 - date_part('epoch', (at - interval '1 s')::timestamptz) = earlier
      FROM (SELECT * FROM quarters WHERE east <> earlier
            UNION ALL (SELECT day, east, NULL FROM days LIMIT 1)) AS changes
      ORDER BY 1
      """;

  /** Either argument, where given, wins over the server's settings. */
  public static TimeSettings resolve(
      Session session, @Nullable String zone, @Nullable String dateStyle) {
    record Found(
        @Nullable String zone,
        String guess,
        @Nullable String style,
        boolean readsFiles,
        boolean superuser) {}
    Found found =
        session
            .query(
                QUERY,
                row ->
                    new Found(
                        visibleZone(row, session.isPooled()),
                        row.getString("log_zone"),
                        dateStyle != null ? dateStyle : ownStyle(row),
                        row.getBoolean("reads_files"),
                        row.getBoolean("superuser")))
            .get(0);
    String known = zone != null ? zone : found.zone();
    if (known == null && found.readsFiles()) {
      known = session.text(SERVER_ZONE.formatted(found.superuser() ? COMMAND_LINE_ZONE : "NULL"));
    }
    return new TimeSettings(
        requireNonNullElse(known, found.guess()), known != null, orderOf(found.style()));
  }

  /**
   * A pooler applies the driver's zone with SET, which leaves the server's own as the reset value.
   */
  private static @Nullable String visibleZone(ResultSet row, boolean pooled) throws SQLException {
    if (row.getString("source").equals("client")) {
      return row.getString("own_zone");
    }
    return row.getString(pooled ? "reset_val" : "setting");
  }

  /**
   * MDY is what initdb writes by default, so in the server's files only another order says
   * anything.
   */
  private static @Nullable String ownStyle(ResultSet row) throws SQLException {
    String own = row.getString("own_style");
    return own != null || row.getString("style").endsWith("MDY") ? own : row.getString("style");
  }

  private static @Nullable String orderOf(@Nullable String style) {
    String words = requireNonNullElse(style, "").toUpperCase(Locale.ROOT);
    if (words.contains("YMD")) {
      return "YMD";
    } else if (words.matches(".*(MDY|\\bUS\\b|NONEURO).*")) {
      return "MDY";
    }
    return words.matches(".*(DMY|EURO|GERMAN).*") ? "DMY" : null;
  }

  /** Returns the session settings, with {@code chosenOrder} in place of the server's if given. */
  public Map<String, String> asSettings(@Nullable String chosenOrder) {
    String order = chosenOrder != null ? chosenOrder : dateOrder;
    return order == null
        ? Map.of("TimeZone", zone)
        : Map.of("TimeZone", zone, "DateStyle", "ISO, " + order);
  }

  /** Asks for the zone's offsets only if the load is large enough to repay the question. */
  public ZoneOffsets offsets(Session session, boolean worthAsking) {
    if (zoneKnown && UTC.matcher(zone).matches()) {
      return ZoneOffsets.UTC;
    } else if (!zoneKnown || !worthAsking) {
      return ZoneOffsets.NONE;
    }
    record Change(long at, int east, boolean sharp) {}
    List<Long> starts = new ArrayList<>();
    List<Integer> offsets = new ArrayList<>();
    for (Change change :
        session.query(
            OFFSET_CHANGES, r -> new Change(r.getLong(1), r.getInt(2), r.getBoolean(3)))) {
      if (!change.sharp()) {
        starts.add(change.at() - Duration.ofMinutes(15).toSeconds());
        offsets.add(ZoneOffsets.UNKNOWN);
      }
      starts.add(change.at());
      offsets.add(change.east());
    }
    starts.add(
        Duration.between(
                LocalDate.of(2000, 1, 1).atStartOfDay(), LocalDate.of(2070, 1, 1).atStartOfDay())
            .toSeconds());
    offsets.add(ZoneOffsets.UNKNOWN);
    return new ZoneOffsets(
        starts.stream().mapToLong(Long::longValue).toArray(),
        offsets.stream().mapToInt(Integer::intValue).toArray());
  }
}
