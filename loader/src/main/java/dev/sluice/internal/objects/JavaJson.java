package dev.sluice.internal.objects;

import dev.sluice.internal.base.Words;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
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

  private JavaJson() {}

  static boolean isObject(Object value) {
    return value instanceof Map || value instanceof Record;
  }

  static String of(Object value) {
    var text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
      write(value, out);
    } catch (StreamConstraintsException e) {
      throw new JavaSpelling.Unspellable(
          "is nested more than " + Words.count(MOST_DEPTH) + " deep, or holds itself.", "");
    } catch (StreamWriteException e) {
      throw new JavaSpelling.Unspellable(
          "is not valid JSON: " + Words.sentence(e.getOriginalMessage()), "");
    }
    return text.toString();
  }

  private static void write(@Nullable Object wrapped, JsonGenerator out) {
    Object value = JavaSpelling.unwrap(wrapped);
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeName(key(entry.getKey()));
        write(entry.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof Record) {
      out.writeStartObject();
      for (Method accessor : ACCESSORS.get(value.getClass())) {
        out.writeName(accessor.getName());
        write(component(value, accessor), out);
      }
      out.writeEndObject();
    } else if (JavaSpelling.isList(value)) {
      out.writeStartArray();
      for (Object element : JavaSpelling.elements(value)) {
        write(element, out);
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
