package dev.sluice.options;

import java.io.Serializable;
import java.util.Set;

/**
 * How messages name settings. A program that offers Sluice's settings under its own names has its
 * own wording. Values, file names and the server's words are the same in every wording.
 */
public interface Wording {
  /** By the library's methods, as in {@code maxErrors(N)}. This is the default. */
  Wording METHODS = Advice::asCall;

  /** By the command's flags, as in {@code --max-errors N}. */
  Wording FLAGS =
      new Wording() {
        @Override
        public String spell(Advice advice) {
          return advice.asFlag();
        }

        @Override
        public String load() {
          return "command";
        }
      };

  /** A message that can be put in any wording. */
  interface Text extends Serializable {
    /** Returns it in this one. */
    String in(Wording wording);
  }

  /** Spells a setting, with its value if the advice has one. */
  String spell(Advice advice);

  /** Says whether users have this setting. Advice that needs any other is left out. */
  default boolean offers(Setting setting) {
    return true;
  }

  /** Returns this wording for users who have no other settings than these. */
  default Wording only(Set<Setting> settings) {
    Wording whole = this;
    return new Wording() {
      @Override
      public String spell(Advice advice) {
        return whole.spell(advice);
      }

      @Override
      public boolean offers(Setting setting) {
        return settings.contains(setting) && whole.offers(setting);
      }

      @Override
      public String load() {
        return whole.load();
      }
    };
  }

  /** Returns the noun for what a user runs, as in "the same load". */
  default String load() {
    return "load";
  }
}
