package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Writing, screening and merging use nothing on the user's search path, which triggers still do.
 */
class MergeSearchPathTest extends LoadFixture {
  /** A shortcut that fails is done without, so each trap counts its calls in a sequence. */
  private static final String TRAPS =
      """
      CREATE SEQUENCE calls;
      DO $do$ DECLARE o record; body text := $$BEGIN PERFORM pg_catalog.nextval('public.calls'); RAISE 'captured in %', pg_catalog.current_query(); END$$;
      BEGIN
        FOR o IN SELECT oid, oprname, oprleft::regtype AS l, oprright::regtype AS r, oprresult::regtype AS result FROM pg_operator
            WHERE oprname IN ('=', '<>', '<', '<=', '>', '>=', '+', '-', '*', '/', '~', '&', '||')
              AND ARRAY[oprleft, oprright]::regtype[] <@ '{int2,int4,int8,text,name,oid,tid,xid,\\"char\\"}' LOOP
          EXECUTE format('CREATE FUNCTION trap%s(%s, %s) RETURNS %s LANGUAGE plpgsql AS %L', o.oid, o.l, o.r, o.result, body);
          EXECUTE format('CREATE OPERATOR %s (LEFTARG = %s, RIGHTARG = %s, FUNCTION = trap%s)', o.oprname, o.l, o.r, o.oid);
        END LOOP;
        FOR o IN SELECT unnest(ARRAY['count()', 'count(anyelement)', 'row_number()', 'lag(anyelement)', 'min(bigint)', 'bool_or(bool)',
            'bit_and(bit)', 'bit_or(bit)', 'unnest(anyarray)', 'substr(text, int, int)', 'current_setting(text)',
            'set_config(text, text, bool)', 'record_image_ne(record, record)', 'array_append(text[], text)',
            'concat_ws(text, anyelement)', 'pg_input_error_info(text, text)']) AS signature LOOP
          EXECUTE format('CREATE FUNCTION %s RETURNS text LANGUAGE plpgsql AS %L', o.signature, body);
        END LOOP;
      END $do$
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ALTER TABLE t ADD serial serial, ADD FOREIGN KEY (id) REFERENCES t",
        "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()"
      })
  void nothingIsCaptured(String variation) {
    db.execute(
        """
        CREATE FUNCTION mine() RETURNS boolean RETURN true;
        CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM mine(); RETURN NEW; END';
        CREATE TABLE t (id int PRIMARY KEY, v int NOT NULL, u int UNIQUE);
        %s; %s; ALTER DATABASE %s SET search_path = public, pg_catalog
        """
            .formatted(variation, TRAPS, db.name()));
    String text = "id,v,u\n1,1,1\n2,x,2\n3,,3\n4,4,4\n4,5,4\n";
    for (Mode mode : new Mode[] {Mode.APPEND, Mode.SKIP_EXISTING, Mode.UPSERT}) {
      Loader loader = loader(text).into(T.mode(mode)).maxErrors(9).onReject(reject -> {});
      assertThat(loader.method(mode == Mode.APPEND ? Method.INSERT : Method.COPY).run().rejected())
          .isEqualTo(mode == Mode.APPEND ? 3 : 2);
    }
    String json = "{\"id\":1,\"u\":7}\n{\"id\":1,\"v\":2}\n{\"id\":5,\"v\":5}\n";
    loader(Source.of(file("in.jsonl", json))).into(T.mode(Mode.UPSERT)).run();
    assertThat(db.rows("SELECT id, v, u FROM t ORDER BY id"))
        .containsExactly("1|2|7", "4|5|4", "5|5|∅");
    assertThat(db.value("SELECT is_called FROM calls")).isEqualTo("f");
  }
}
