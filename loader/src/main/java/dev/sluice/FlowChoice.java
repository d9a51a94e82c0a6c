package dev.sluice;

import dev.sluice.options.Method;
import dev.sluice.options.Setting;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Some flow settings, each with a value for tuning to try.
 *
 * @param values a {@link Method} for the method, and a {@link Long} for the others
 */
record FlowChoice(Map<Setting, Object> values) {
  static final FlowChoice DEFAULTS = new FlowChoice(Map.of());

  static FlowChoice of(Setting setting, long value) {
    return DEFAULTS.with(setting, value);
  }

  FlowChoice with(Setting setting, Object value) {
    return with(new FlowChoice(Map.of(setting, value)));
  }

  /** Where both have a setting, the other's value holds. */
  FlowChoice with(FlowChoice other) {
    Map<Setting, Object> both = new LinkedHashMap<>(values);
    both.putAll(other.values);
    return new FlowChoice(both);
  }

  Loader applyTo(Loader base) {
    Loader loader = base;
    for (var entry : values.entrySet()) {
      Object value = entry.getValue();
      loader =
          switch (entry.getKey()) {
            case BATCH_SIZE -> loader.batchSize((Long) value);
            case BATCH_BYTES -> loader.batchBytes((Long) value);
            case QUEUE_LIMIT -> loader.queueLimit((Long) value);
            case WORKERS -> loader.workers((Long) value);
            case METHOD -> loader.method((Method) value);
            default -> throw new IllegalArgumentException(entry.getKey() + " is no flow setting.");
          };
    }
    return loader;
  }

  /** Returns each value as the command takes it. */
  Map<Setting, String> spelled() {
    Map<Setting, String> spelled = new LinkedHashMap<>();
    values.forEach((setting, value) ->
        spelled.put(
            setting,
            setting == Setting.BATCH_BYTES
                ? size((Long) value)
                : value.toString().toLowerCase(Locale.ROOT)));
    return Collections.unmodifiableMap(spelled);
  }

  static String size(long bytes) {
    return bytes % (1 << 20) == 0
        ? (bytes >> 20) + "MB"
        : bytes % 1024 == 0 ? (bytes >> 10) + "KB" : Long.toString(bytes);
  }
}
