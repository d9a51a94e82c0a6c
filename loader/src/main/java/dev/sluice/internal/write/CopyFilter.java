package dev.sluice.internal.write;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.mapping.SentField;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What COPY needs of its rows to stand in for an INSERT with --where or --set. COPY has no place
 * for a field without a column, and it applies defaults and type modifiers before its WHERE.
 *
 * @param condition the WHERE clause's, or null
 * @param read the columns that the condition may read
 * @param required the columns whose default would show, to the condition or in a sequence
 * @param modified the columns that the condition reads, and whose modifier may change a value
 */
public record CopyFilter(
    @Nullable String condition,
    Set<String> read,
    Set<String> required,
    Map<String, ModifierCheck> modified) {
  public static final CopyFilter NONE = new CopyFilter(null, Set.of(), Set.of(), Map.of());

  /** The line break ends any comment. */
  String clause() {
    return condition == null ? "" : " WHERE (" + condition + "\n)";
  }

  public boolean admits(List<SentField> slots) {
    return (condition == null || !slots.isEmpty())
        && slots.stream().allMatch(slot -> slot.column() != null)
        && slots.stream().map(SentField::name).toList().containsAll(required);
  }

  /** Says whether the condition would see these rows' values as they are sent. */
  boolean admits(Payload payload, RowShape shape, int from, int to) {
    List<SentField> slots = shape.slots();
    if (!admits(slots)) {
      return false;
    }
    @Nullable ModifierCheck[] checks = new ModifierCheck[slots.size()];
    int checked = 0;
    for (int slot = 0; slot < checks.length; slot++) {
      checks[slot] = modified.get(slots.get(slot).name());
      checked = checks[slot] == null ? checked : slot + 1;
    }
    Bytes framed = payload.bytes();
    for (int row = from; checked > 0 && row < to; row++) {
      int at = payload.start(row) + Short.BYTES;
      for (int slot = 0; slot < checked; slot++) {
        int length = framed.intAt(at);
        at += Integer.BYTES;
        ModifierCheck check = checks[slot];
        if (check != null && length >= 0 && !check.keeps(framed, at, length, payload.isBinary())) {
          return false;
        }
        at += Math.max(length, 0);
      }
    }
    return true;
  }
}
