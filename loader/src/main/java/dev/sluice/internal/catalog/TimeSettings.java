package dev.sluice.internal.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.value.ZoneOffsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The time zone and date order that psql would get. The driver may hide both behind its own.
 *
 * @param zone the zone to work in; the JVM's unless {@code zoneKnown}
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
      SELECT setting, source, reset_val,
        (SELECT value FROM own WHERE name = 'timezone' ORDER BY rank DESC LIMIT 1) AS own_zone,
        (SELECT value FROM own WHERE name = 'datestyle' ORDER BY rank DESC LIMIT 1) AS own_style,
        current_setting('DateStyle') AS style,
        current_setting('is_superuser')::bool AS superuser
      FROM pg_settings WHERE name = 'TimeZone'
      """;

  /**
   * The command line wins over the files, and without either the server runs in GMT. Files that
   * were edited since the server read them say nothing. Their times are whole seconds, so for an
   * edit in the very second of reading, as after initdb, the log's zone must bear them out.
   */
  private static final String SERVER_ZONE =
      """
      WITH files AS (
        SELECT sourcefile FROM pg_file_settings UNION SELECT sourcefile FROM pg_settings
        UNION VALUES (current_setting('config_file')), ('postgresql.auto.conf'))
      SELECT coalesce(
        substring(pg_read_file('postmaster.opts') FROM '(?i).*"(?:--|-c)?timezone=([^"]+)"'),
        CASE WHEN edited + interval '1 s' <= pg_conf_load_time()
          OR (edited <= pg_conf_load_time() AND zone = current_setting('log_timezone')) THEN zone END)
      FROM (SELECT max((pg_stat_file(sourcefile, true)).modification) AS edited FROM files) AS newest,
        coalesce((SELECT setting FROM pg_file_settings WHERE lower(name) = 'timezone' AND error IS NULL
                  ORDER BY seqno DESC LIMIT 1), 'GMT') AS zone
      """;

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
        @Nullable String zone, String inForce, @Nullable String style, boolean superuser) {}
    Found found =
        SystemPath.query(
                session,
                QUERY,
                row ->
                    new Found(
                        visibleZone(row, session.isPooled()),
                        row.getString("setting"),
                        dateStyle != null ? dateStyle : ownStyle(row),
                        row.getBoolean("superuser")))
            .get(0);
    String known = zone != null ? zone : found.zone();
    if (known == null && found.superuser()) {
      known =
          SystemPath.query(session, SERVER_ZONE, row -> Optional.ofNullable(row.getString(1)))
              .get(0)
              .orElse(null);
    }
    return new TimeSettings(
        requireNonNullElse(known, found.inForce()), known != null, orderOf(found.style()));
  }

  /**
   * Only the zone that the driver sends at start-up is not to be trusted. PgBouncer applies it with
   * SET, which leaves the server's own as the reset value, and may send one of its own at start-up.
   */
  private static @Nullable String visibleZone(ResultSet row, boolean pooled) throws SQLException {
    String source = row.getString("source");
    String setting = row.getString("setting");
    if (pooled && !isOfThisJvm(setting)) {
      return setting;
    } else if (source.equals("client")) {
      return row.getString("own_zone");
    }
    return pooled ? row.getString("reset_val") : setting;
  }

  /** The driver turns round the sign of a zone such as GMT+09:00. */
  private static boolean isOfThisJvm(String zone) {
    String own = TimeZone.getDefault().getID();
    return own.equalsIgnoreCase(zone) || (own.startsWith("GMT") && zone.startsWith("GMT"));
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
    Map<String, String> settings = new HashMap<>();
    String order = chosenOrder != null ? chosenOrder : dateOrder;
    if (zoneKnown) {
      settings.put("TimeZone", zone);
    }
    if (order != null) {
      settings.put("DateStyle", "ISO, " + order);
    }
    return Map.copyOf(settings);
  }

  /**
   * Stops a load in which a default, the user's SQL or a trigger would go by a zone that is not
   * known to be the server's. Asks nothing if the zone is known.
   *
   * @param assignments the expression of each computed column
   * @param updates whether the load may update rows, and so fire those triggers too
   */
  public void requireKnownFor(
      Session session,
      TableInfo table,
      Set<String> providedColumns,
      Map<String, String> assignments,
      List<String> filters,
      boolean updates) {
    if (zoneKnown) {
      return;
    }
    var users = new ZoneUsers(session, table);
    Optional<CharSequence> user =
        users
            .amongDefaults(providedColumns)
            .<CharSequence>map(Message::from)
            .or(() -> users.amongExpressions(assignments, filters))
            .or(() -> users.amongTriggers(updates));
    if (user.isPresent()) {
      throw new Failure(
          Message.of(
              "%s depends on the time zone, and this connection hides the server's behind the JVM's.",
              user.get()),
          Message.of(
              "Name the zone, as in --timezone %s, or set one for the role or database.",
              "Europe/Berlin"));
    }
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
        SystemPath.query(
            session, OFFSET_CHANGES, r -> new Change(r.getLong(1), r.getInt(2), r.getBoolean(3)))) {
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
