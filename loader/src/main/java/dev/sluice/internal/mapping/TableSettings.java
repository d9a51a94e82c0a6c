package dev.sluice.internal.mapping;

import dev.sluice.options.Defer;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.MissingFields;
import dev.sluice.options.Mode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a load does with its table. Never changed once it is in use. */
public final class TableSettings implements Cloneable {
  public String name = "";

  /** If set, each input goes to the table of its own name in this schema. */
  public @Nullable String schema;

  public Companions companions = Companions.NONE;
  public List<String> columns = List.of();
  public Map<String, String> map = Map.of();
  public List<String> ignore = List.of();
  public Map<String, String> set = Map.of();
  public @Nullable String where;
  public boolean create;
  public ExtraFields extraFields = ExtraFields.FAIL;
  public MissingFields missingFields = MissingFields.DEFAULT;
  public Map<String, String> types = Map.of();
  public Mode mode = Mode.APPEND;
  public List<String> key = List.of();
  public @Nullable DeleteLimit maxDeletes;
  public Defer defer = Defer.AUTO;
  public @Nullable String before;
  public @Nullable String after;

  public boolean transforms() {
    return where != null || !set.isEmpty();
  }

  /**
   * Says whether the load does anything besides storing its rows, and so cannot be cut into
   * several.
   */
  public boolean isMoreThanRows() {
    return mode.removesRows()
        || create
        || extraFields == ExtraFields.ADD
        || before != null
        || after != null
        || defer == Defer.INDEXES
        || defer == Defer.ALL;
  }

  @Override
  public TableSettings clone() {
    try {
      return (TableSettings) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
