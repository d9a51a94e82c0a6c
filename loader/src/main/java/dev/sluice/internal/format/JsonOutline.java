package dev.sluice.internal.format;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.RecordsPath;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;

/**
 * The shape of an input's first JSON object, as far as the first bytes show it. It tells an
 * envelope around the records from a record.
 */
public final class JsonOutline {
  static final JsonOutline NONE = new JsonOutline();

  private static final int MOST_KEYS = 1000;
  private static final int MOST_ARRAYS = 100;

  /** An array that could hold records: it is empty, or begins with an object or an array. */
  private static final class Candidate {
    final String topKey;
    final RecordsPath path;
    final Set<String> keys = new LinkedHashSet<>();
    int records;

    Candidate(String topKey, RecordsPath path) {
      this.topKey = topKey;
      this.path = path;
    }
  }

  private final Set<String> keys = new LinkedHashSet<>();
  private final Map<RecordsPath, Candidate> arrays = new LinkedHashMap<>();
  private boolean cutShort;
  private boolean alone = true;

  private JsonOutline() {}

  /** Returns an empty outline where the settings say what a record is. */
  static JsonOutline of(Window head, ReadSettings settings) {
    int end = head.start() + head.available();
    int first = JsonValueScanner.skipSpace(head.bytes(), head.start(), end);
    boolean listed = first < end && head.bytes()[first] == '[';
    int brace = listed ? JsonValueScanner.skipSpace(head.bytes(), first + 1, end) : first;
    boolean json = settings.format == null || settings.format == Format.JSONL;
    if (!json || settings.records != null || brace == end || head.bytes()[brace] != '{') {
      return NONE;
    }
    JsonOutline outline = of(head.bytes(), brace, end);
    outline.alone &= !listed;
    return outline;
  }

  private static JsonOutline of(byte[] bytes, int from, int to) {
    var outline = new JsonOutline();
    try (JsonParser parser = JsonSyntax.parser(bytes, from, to)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
          add(key, outline.keys);
          parser.nextToken();
          outline.visit(key, parser);
        }
        int end = from + (int) parser.currentTokenLocation().getByteOffset() + 1;
        outline.alone = JsonValueScanner.skipSpace(bytes, end, to) == to;
      }
    } catch (JacksonException e) {
      // The load reports any other fault in its turn.
      outline.cutShort = JsonSyntax.isAtEnd(e, to - from);
    }
    return outline;
  }

  private static void add(String key, Set<String> keys) {
    if (keys.size() < MOST_KEYS) {
      keys.add(key);
    }
  }

  private void visit(String topKey, JsonParser parser) {
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      while (parser.nextName() != null) {
        parser.nextToken();
        visit(topKey, parser);
      }
    } else if (parser.currentToken() == JsonToken.START_ARRAY && arrays.size() < MOST_ARRAYS) {
      visitArray(new Candidate(topKey, pathOf(parser.streamReadContext())), parser);
    } else {
      parser.skipChildren();
    }
  }

  private void visitArray(Candidate array, JsonParser parser) {
    JsonToken token = parser.nextToken();
    if (token.isStructStart() || token == JsonToken.END_ARRAY) {
      arrays.put(array.path, array);
    }
    for (; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
      array.records += token.isStructStart() ? 1 : 0;
      if (token == JsonToken.START_OBJECT) {
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
          add(key, array.keys);
          parser.nextToken();
          parser.skipChildren();
        }
      } else {
        parser.skipChildren();
      }
    }
  }

  /** Returns the way to each key that lies in an object inside the block's first record. */
  public static List<List<String>> nestedKeys(Block block) {
    List<List<String>> paths = new ArrayList<>();
    try (JsonParser parser = JsonSyntax.parser(block.bytes(), block.start(0), block.end(0))) {
      List<String> way = new ArrayList<>();
      for (JsonToken token = parser.nextToken();
          token != null && paths.size() < MOST_KEYS;
          token = parser.nextToken()) {
        if (token == JsonToken.START_ARRAY) {
          parser.skipChildren();
        } else if (token == JsonToken.PROPERTY_NAME) {
          way.subList(parser.streamReadContext().getNestingDepth() - 1, way.size()).clear();
          way.add(parser.currentName());
          if (way.size() > 1) {
            paths.add(List.copyOf(way));
          }
        }
      }
    } catch (JacksonException e) {
      // The load reports it in its turn.
    }
    return paths;
  }

  /** Returns the path of the array that has just opened, without the indexes on the way. */
  static RecordsPath pathOf(TokenStreamContext array) {
    List<String> steps = new ArrayList<>();
    TokenStreamContext parent = array.getParent();
    if (parent.inArray()) {
      steps.add(Integer.toString(parent.getCurrentIndex()));
    }
    for (; !parent.inRoot(); parent = parent.getParent()) {
      if (parent.inObject()) {
        steps.add(parent.currentName());
      }
    }
    return new RecordsPath(String.join(".", steps.reversed()), true);
  }

  /** Says whether more of the input could show what this does not. */
  boolean isInconclusive() {
    return cutShort && !keys.isEmpty() && arrays.values().stream().allMatch(a -> a.records == 0);
  }

  public List<String> keys() {
    return List.copyOf(keys);
  }

  /**
   * Throws if an array's objects fit the table better than the object around them.
   *
   * @param own the keys of the first top-level objects
   * @param loaded says whether a key has a column
   */
  public void requireRecord(String file, List<String> own, Predicate<String> loaded) {
    long fitting = own.stream().filter(loaded).count();
    Candidate best =
        arrays.values().stream()
            .filter(array -> alone || !loaded.test(array.topKey))
            .max(
                Comparator.<Candidate>comparingLong(a -> a.keys.stream().filter(loaded).count())
                    .thenComparingInt(array -> array.records))
            .orElse(null);
    if (best == null) {
      return;
    }
    List<String> inner = best.keys.stream().filter(loaded).toList();
    if (fitting == 0
        || inner.size() > fitting
        || (alone && inner.size() == fitting && !own.containsAll(inner))) {
      throw envelope(file, best);
    }
  }

  /**
   * Where no table says what a record is, throws if the input is one object with an array of
   * records in it, or if its first object has nothing but an array.
   *
   * @param named says whether a setting names a key, and so shows that it is meant as a field
   */
  public void requireRecord(String file, Predicate<String> named) {
    Candidate largest =
        arrays.values().stream().max(Comparator.comparingInt(array -> array.records)).orElse(null);
    if (largest != null
        && !named.test(largest.topKey)
        && (largest.records > 0 ? alone || keys.size() == 1 : alone && keys.size() == 1)) {
      throw envelope(file, largest);
    }
  }

  private static Failure envelope(String file, Candidate array) {
    return new Failure(
        "%s seems to keep its records in the array %s."
            .formatted(file, Words.quoted(array.path.toString())),
        Message.of(
            "Use --records %s to load them, or --records %s if the object around them is the record.",
            array.path, "."));
  }
}
