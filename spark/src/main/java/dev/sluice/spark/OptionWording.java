package dev.sluice.spark;

import dev.sluice.options.Advice;
import dev.sluice.options.OptionException;
import dev.sluice.options.Setting;
import dev.sluice.options.Wording;
import dev.sluice.report.LoadException;
import java.util.Map;

/** Names settings by the writer's options, and leaves out advice for which it has none. */
enum OptionWording implements Wording {
  INSTANCE;

  private static final Map<Setting, String> OPTIONS =
      Map.of(
          Setting.TABLE,
          "table",
          Setting.MODE,
          "merge",
          Setting.KEY,
          "key",
          Setting.MAX_DELETES,
          "maxDeletes");

  /** Returns the loader's exceptions in this wording, and any other as it is. */
  static RuntimeException reworded(RuntimeException e) {
    if (e instanceof LoadException load) {
      return load.withWording(INSTANCE);
    }
    return e instanceof OptionException option ? option.withWording(INSTANCE) : e;
  }

  @Override
  public String spell(Advice advice) {
    String option = OPTIONS.get(advice.setting());
    if (option == null) {
      return METHODS.spell(advice);
    } else if (advice.values().isEmpty()) {
      return "option(\"" + option + "\", ...)";
    }
    return (advice.setting() == Setting.MODE ? "mode(\"append\")." : "")
        + "option(\"%s\", \"%s\")".formatted(option, String.join(",", advice.values()));
  }

  @Override
  public boolean offers(Setting setting) {
    return OPTIONS.containsKey(setting);
  }

  @Override
  public String load() {
    return "job";
  }
}
