package dev.sluice.internal.objects;

import dev.sluice.internal.base.Words;
import dev.sluice.spi.ValueSink;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamWriteException;
import tools.jackson.core.json.JsonFactory;

/** Writes maps, records, collections and arrays as JSON. */
final class JavaJson {
  private static final int MOST_DEPTH = 1000;

  /** Of two keys that are spelled alike, jsonb would drop one. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamWriteFeature.STRICT_DUPLICATE_DETECTION)
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(MOST_DEPTH).build())
          .build();

  private static final ClassValue<List<Method>> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          List<Method> accessors =
              Arrays.stream(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
          accessors.forEach(Method::trySetAccessible);
          return accessors;
        }
      };

  private record Embedded(String json) {}

  private JavaJson() {}

  static boolean isObject(Object value) {
    return value instanceof Map || value instanceof Record;
  }

  /**
   * Returns JSON text as a value that is written as it stands, on one line; or the string itself if
   * it is not valid.
   */
  static Object embedded(String json) {
    try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), json)) {
      if (in.nextToken() == null) {
        return json;
      }
      in.skipChildren();
      in.finishToken();
      return in.nextToken() == null
          ? new Embedded(json.replace('\n', ' ').replace('\r', ' '))
          : json;
    } catch (JacksonException e) {
      return json;
    }
  }

  static String of(Object value) {
    return of(value, false);
  }

  /** With {@code sorted}, maps and sets read the same whatever order this JVM keeps them in. */
  static String of(Object value, boolean sorted) {
    var text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
      write(value, out, sorted);
    } catch (StreamConstraintsException e) {
      throw new JavaSpelling.Unspellable(
          "is nested more than " + Words.count(MOST_DEPTH) + " deep, or holds itself.", "");
    } catch (StreamWriteException e) {
      throw new JavaSpelling.Unspellable(
          "is not valid JSON: " + Words.sentence(e.getOriginalMessage()), "");
    }
    return text.toString();
  }

  private static void write(@Nullable Object wrapped, JsonGenerator out, boolean sorted) {
    Object value = JavaSpelling.unwrap(wrapped);
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Embedded(String json)) {
      out.writeRawValue(json);
    } else if (value instanceof ValueSink.JsonText(String json)) {
      write(embedded(json), out, sorted);
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : inOrder(map.entrySet(), sorted, one -> key(one.getKey()))) {
        out.writeName(key(entry.getKey()));
        write(entry.getValue(), out, sorted);
      }
      out.writeEndObject();
    } else if (value instanceof Record) {
      out.writeStartObject();
      for (Method accessor : ACCESSORS.get(value.getClass())) {
        out.writeName(accessor.getName());
        write(component(value, accessor), out, sorted);
      }
      out.writeEndObject();
    } else if (JavaSpelling.isList(value)) {
      out.writeStartArray();
      for (Object element :
          inOrder(
              JavaSpelling.elements(value),
              sorted && value instanceof Set,
              one -> of(Collections.singletonList(one), true))) {
        write(element, out, sorted);
      }
      out.writeEndArray();
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Number && isFinite(value)) {
      out.writeNumber(text(value));
    } else {
      out.writeString(text(value));
    }
  }

  private static <T> Collection<T> inOrder(
      Collection<T> items, boolean sorted, Function<T, String> text) {
    return sorted ? items.stream().sorted(Comparator.comparing(text)).toList() : items;
  }

  /** JSON has no NaN or infinity, so they are strings, as in PostgreSQL's to_json. */
  private static boolean isFinite(Object number) {
    return !(number instanceof Double || number instanceof Float)
        || Double.isFinite(((Number) number).doubleValue());
  }

  private static String key(@Nullable Object wrapped) {
    Object key = JavaSpelling.unwrap(wrapped);
    if (key == null || isObject(key) || JavaSpelling.isList(key)) {
      throw new JavaSpelling.Unspellable(
          "has a map key that is null or nested, which JSON cannot hold.", "");
    }
    return text(key);
  }

  /** Readers of JSON expect times in ISO 8601. */
  private static String text(Object value) {
    return value instanceof ZonedDateTime time
        ? time.toOffsetDateTime().toString()
        : value instanceof Temporal ? value.toString() : JavaSpelling.scalar(value);
  }

  private static @Nullable Object component(Object record, Method accessor) {
    try {
      return accessor.invoke(record);
    } catch (IllegalAccessException e) {
      throw new JavaSpelling.Unspellable(
          "holds a " + record.getClass().getName() + ", which cannot be read.",
          "Make it public, or open its package to dev.sluice.");
    } catch (ReflectiveOperationException e) {
      throw new JavaSpelling.Unspellable(
          "holds a record whose " + accessor.getName() + "() threw " + e.getCause() + ".", "");
    }
  }
}
