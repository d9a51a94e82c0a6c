package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The command, run in this JVM, among the schemas, roles and sessions of a server in use. */
class ProductionServerTest extends CommandFixture {
  /** With their padding, these many records take the plans of a large input. */
  private static final int MANY = 4500;

  private static final String PADDING = "-".repeat(2000);

  /** The role that loads, if it is not the superuser. */
  private String role;

  @Test
  void aPeriodMustLieWithinItsParents() throws Exception {
    boolean temporalKeys = db.version() >= 18;
    // Before version 18, the nearest thing is a key on the whole range.
    db.execute(
        """
        CREATE EXTENSION btree_gist;
        CREATE TABLE lease (flat int, term int4range, PRIMARY KEY (flat, term %1$s));
        CREATE TABLE t (flat int, term int4range, pad text, FOREIGN KEY (flat, %2$s term) REFERENCES lease);
        INSERT INTO lease VALUES (7, '[10,20)')
        """
            .formatted(temporalKeys ? "WITHOUT OVERLAPS" : "", temporalKeys ? "PERIOD" : ""));
    large("flat,term", n -> n == MANY ? "7,\"[15,25)\"" : "7,\"[10,20)\"");
    assertThat(load(Main.FAILED)).contains("foreign key", "line 4,501");
    assertThat(count()).isZero();
  }

  @Test
  void aCharDoesNotMatchAVarcharThatEndsInASpace() throws Exception {
    db.execute(
        """
        CREATE TABLE unit (symbol varchar(9) PRIMARY KEY); INSERT INTO unit VALUES ('kg ');
        CREATE TABLE t (unit char(2) REFERENCES unit, pad text)
        """);
    large("unit", n -> "kg");
    assertThat(load(Main.FAILED)).contains("foreign key");
    assertThat(count()).isZero();
  }

  @Test
  void aParentMayBeNamedChild() throws Exception {
    db.execute(
        """
        CREATE TABLE child (name text PRIMARY KEY); INSERT INTO child VALUES ('Ada');
        CREATE TABLE t (name text REFERENCES child, pad text)
        """);
    large("name", n -> "Ada");
    load(Main.LOADED);
    assertThat(count()).isEqualTo(MANY);
  }

  @Test
  void replacesATableThatADeferredKeyRefersTo() throws Exception {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, sku int UNIQUE, pad text); INSERT INTO t VALUES (1, 0);
        CREATE TABLE sale (item int REFERENCES t DEFERRABLE INITIALLY DEFERRED)
        """);
    large("id,sku", n -> n + "," + n);
    load(Main.LOADED, "--mode", "replace");
    assertThat(db.value("SELECT count(*), min(sku) FROM t")).isEqualTo(MANY + "|1");
  }

  @Test
  void anIndexFunctionMayNeedTheSearchPath() throws Exception {
    db.execute(
        """
        CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql RETURN 2 * $1;
        CREATE FUNCTION rank_of(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN twice($1); END';
        CREATE TABLE t (id int, pad text); CREATE INDEX ON t (rank_of(id))
        """);
    large("id", Integer::toString);
    load(Main.LOADED);
    assertThat(count()).isEqualTo(MANY);
  }

  @Test
  void anUpsertMatchesKeysByAnOperatorOffTheSearchPath() throws Exception {
    db.execute(
        """
        CREATE SCHEMA addons; CREATE EXTENSION citext SCHEMA addons;
        CREATE TABLE t (login addons.citext PRIMARY KEY, visits int); INSERT INTO t VALUES ('ada', 1)
        """);
    write("in.csv", "login,visits\nADA,2\n");
    load(Main.LOADED, "--mode", "upsert");
    assertThat(db.rows("SELECT lower(login::text), visits FROM t")).containsExactly("ada|2");
  }

  @Test
  void anUpsertBringsBackARowThatIsDeletedMeanwhile() throws Exception {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, stock int, seq serial); INSERT INTO t VALUES (1, 0), (2, 0)");
    write("in.csv", "id,stock\n1,10\n2,20\n");
    try (Connection deleter = db.dataSource().getConnection()) {
      deleter.setAutoCommit(false);
      deleter.createStatement().execute("DELETE FROM t WHERE id = 1");
      CompletableFuture<String> upsert =
          inBackground(path("in.csv"), "--table", "t", "--mode", "upsert");
      db.await("EXISTS (" + sessions("wait_event_type = 'Lock'") + ")");
      deleter.commit();
      upsert.get();
    }
    assertThat(db.rows("SELECT id, stock FROM t ORDER BY id")).containsExactly("1|10", "2|20");
  }

  @Test
  void setsAsideABadValueOfAnExtensionsType() throws Exception {
    db.execute("CREATE EXTENSION ltree; CREATE TABLE t (path ltree)");
    assertSetsAside("path\nx.y\nx..y\nz\n", "x..y");
    assertThat(rows()).containsExactly("x.y", "z");
  }

  @Test
  void setsAsideARowThatAViewWouldHide() throws Exception {
    db.execute(
        "CREATE TABLE number (n int); CREATE VIEW t AS SELECT n FROM number WHERE n > 0 WITH CHECK OPTION");
    assertSetsAside("n\n4\n-5\n6\n", "-5");
    assertThat(rows()).containsExactly("4", "6");
  }

  @Test
  void setsAsideOnlyTheOrphanInAPartitionOfATree() throws Exception {
    db.execute(
        """
        CREATE TABLE node (id int PRIMARY KEY, up int REFERENCES node) PARTITION BY LIST (id);
        CREATE TABLE t PARTITION OF node DEFAULT
        """);
    assertSetsAside("id,up\n1,\n2,1\n3,2\n4,77\n", "4,77");
    assertThat(rows()).containsExactly("1|∅", "2|1", "3|2");
  }

  @Test
  void setsAsideADuplicateBesideAColumnNamedSqlstate() throws Exception {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, sqlstate text)");
    assertSetsAside("id,sqlstate\n8,first\n8,second\n", "8,second");
    assertThat(rows()).containsExactly("8|first");
  }

  @Test
  void aSequenceFollowsTheLoadAndNotASentinelRow() throws Exception {
    db.execute("CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t VALUES (2147483647)");
    write("in.csv", "id\n11\n12\n");
    load(Main.LOADED);
    assertThat(db.value("INSERT INTO t DEFAULT VALUES RETURNING id")).isEqualTo("13");
  }

  @Test
  void aSequenceFollowsThoughTheColumnDoesNotOwnIt() throws Exception {
    db.execute("CREATE SEQUENCE counter; CREATE TABLE t (id int DEFAULT nextval('counter'))");
    write("in.csv", "id\n11\n12\n");
    load(Main.LOADED);
    assertThat(db.value("INSERT INTO t DEFAULT VALUES RETURNING id")).isEqualTo("13");
  }

  @Test
  void theOwnerCanReadAllThatADumpNeedsAfterASuperusersLoad() throws Exception {
    String owner = db.createRole();
    db.execute(
        "CREATE TABLE t (id int, pad text); ALTER TABLE t OWNER TO %1$s; ALTER DATABASE %2$s OWNER TO %1$s"
            .formatted(owner, db.name()));
    large("id", Integer::toString);
    load(Main.LOADED, "--commit", "batch", "--load-id", "nightly");
    assertThat(count()).isEqualTo(MANY);
    List<String> tables =
        db.rows("SELECT oid::regclass FROM pg_class WHERE relkind IN ('r', 'S') AND oid >= 16384");
    assertThat(tables).hasSizeGreaterThan(1);
    tables.forEach(table -> db.execute("SET ROLE " + owner + "; SELECT FROM " + table));
  }

  @Test
  void replaceLeavesTheRowsOfOtherTenants() throws Exception {
    role = db.createRole();
    db.execute(
        """
        CREATE TABLE t (id int, tenant name DEFAULT current_user); INSERT INTO t VALUES (5, 'neighbour');
        ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY mine ON t USING (tenant = current_user);
        GRANT ALL ON t TO
        """
            + role);
    write("in.csv", "id\n6\n");
    Command.Outcome outcome = run(path("in.csv"), "--table", "t", "--mode", "replace");
    if (outcome.status() == Main.LOADED) {
      assertThat(rows()).containsExactly("5|neighbour", "6|" + role);
    } else {
      assertThat(outcome.err()).containsIgnoringCase("security");
      assertThat(rows()).containsExactly("5|neighbour");
    }
  }

  @Test
  void replaceFailsWhereATriggerKeepsTheOldRows() throws Exception {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, archived bool DEFAULT false); INSERT INTO t VALUES (5);
        CREATE TABLE link (id int REFERENCES t);
        CREATE FUNCTION archive() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN UPDATE t SET archived = true WHERE id = OLD.id; RETURN NULL; END';
        CREATE TRIGGER soft_delete BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION archive()
        """);
    write("in.csv", "id\n6\n");
    assertThat(load(Main.FAILED, "--mode", "replace")).containsIgnoringCase("trigger");
    assertThat(rows()).containsExactly("5|f");
  }

  @Test
  void aQuietStreamHoldsNoTransaction() throws Exception {
    db.execute("CREATE TABLE t (id int, stamp timestamptz DEFAULT now())");
    String pipe = path("feed");
    assertThat(new ProcessBuilder("mkfifo", pipe).start().waitFor()).isZero();
    CompletableFuture<String> tail =
        inBackground(
            pipe, "--table", "t", "--header", "--commit", "batch", "--flush-interval", "50ms");
    String pause;
    try (var feed = new PrintStream(new FileOutputStream(pipe), true, UTF_8)) {
      feed.print("id\n1\n");
      db.await("EXISTS (SELECT FROM t)");
      db.await(
          "NOT EXISTS (" + sessions("(backend_xmin IS NOT NULL OR xact_start IS NOT NULL)") + ")");
      pause = db.value("SELECT clock_timestamp()");
      feed.print("2\n");
    }
    tail.get();
    assertThat(db.rows("SELECT id, stamp > '" + pause + "' FROM t ORDER BY id"))
        .containsExactly("1|f", "2|t");
  }

  @Test
  void connectsFromAJvmZoneThatTheServerLacks() throws Exception {
    db.execute("CREATE TABLE t (id int)");
    write("in.csv", "id\n3\n");
    TimeZone original = TimeZone.getDefault();
    TimeZone unknown = TimeZone.getTimeZone("Asia/Kolkata");
    unknown.setID("IST");
    TimeZone.setDefault(unknown);
    try {
      load(Main.LOADED);
    } finally {
      TimeZone.setDefault(original);
    }
    assertThat(rows()).containsExactly("3");
  }

  @Test
  void aThrottledLoadOutlastsTheStatementTimeout() throws Exception {
    role = db.createRole();
    db.execute(
        "CREATE TABLE t (id int); GRANT ALL ON t TO %1$s; ALTER ROLE %1$s SET statement_timeout = '1s'"
            .formatted(role));
    write("in.csv", "id", 2000, Integer::toString);
    load(Main.LOADED, "--max-rate", "1000");
    assertThat(count()).isEqualTo(2000);
  }

  @Test
  void aFileOfArgumentsIsQuotedAsInAShell() throws Exception {
    db.execute("CREATE TABLE t (id int, mark text)");
    write("in.csv", "id,mark\n1,N\n2,\\N\n3,void\n");
    write("flags", "--null '\\N'\n--where \"mark IS DISTINCT FROM 'void'\"\n");
    load(Main.LOADED, "@" + path("flags"));
    assertThat(rows()).containsExactly("1|N", "2|∅");
  }

  @Test
  void afterMayCallAProcedureThatCommits() throws Exception {
    db.execute(
        """
        CREATE TABLE t (id int);
        CREATE PROCEDURE bump() LANGUAGE plpgsql AS 'BEGIN UPDATE t SET id = id + 1; COMMIT; END'
        """);
    write("in.csv", "id\n3\n");
    load(Main.LOADED, "--after", "CALL bump()");
    assertThat(rows()).containsExactly("4");
  }

  private void large(String header, IntFunction<String> record) throws IOException {
    write("in.csv", header + ",pad", MANY, n -> record.apply(n) + "," + PADDING);
  }

  private void assertSetsAside(String input, String badRecord) throws IOException {
    write("in.csv", input);
    load(Main.REJECTED_ROWS, "--max-errors", "5", "--rejects", path("bad.csv"));
    assertThat(folder.resolve("bad.csv"))
        .hasContent(input.lines().findFirst().orElseThrow() + "\n" + badRecord + "\n");
  }

  /** Loads in.csv into t, and returns the messages. */
  private String load(int status, String... flags) {
    Stream<String> usual = Stream.of(path("in.csv"), "--table", "t");
    return expect(status, Stream.concat(usual, Stream.of(flags)).toArray(String[]::new));
  }

  private CompletableFuture<String> inBackground(String... arguments) {
    return CompletableFuture.supplyAsync(
        () -> expect(Main.LOADED, arguments), task -> new Thread(task).start());
  }

  private String expect(int status, String... arguments) {
    Command.Outcome outcome = run(arguments);
    assertThat(outcome.status()).as("%s", outcome.err()).isEqualTo(status);
    return outcome.err();
  }

  private Command.Outcome run(String... arguments) {
    List<String> line = new ArrayList<>(List.of("load", "--db", uri()));
    line.addAll(List.of(arguments));
    String[] args = line.toArray(String[]::new);
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var terminal =
        new Terminal(
            new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), 0, false);
    int status =
        Main.execute(Main.commandLine(terminal, new Interruption(terminal), args), args, terminal);
    return new Command.Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  private String uri() {
    String superuser = URI.create(db.uri()).getRawUserInfo();
    return role == null ? db.uri() : db.uri().replace(superuser, role + ":" + role);
  }

  private static String sessions(String condition) {
    return "SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'sluice' AND "
        + condition;
  }

  private String path(String name) {
    return folder.resolve(name).toString();
  }

  private List<String> rows() {
    return db.rows("SELECT * FROM t ORDER BY t");
  }

  private int count() {
    return Integer.parseInt(db.value("SELECT count(*) FROM t"));
  }
}
