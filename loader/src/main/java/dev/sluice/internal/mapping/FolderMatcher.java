package dev.sluice.internal.mapping;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import org.jspecify.annotations.Nullable;

/** Finds the columns for the fields in folder names. Unlike a file's own, they need none. */
public record FolderMatcher(FieldBinder binder) {
  /** Returns the column that the name matches, whether or not it can be loaded. */
  public @Nullable Column match(String name) {
    return binder.matcher().of(name, Names.clean(name));
  }

  /** Returns the column that takes the field. */
  public @Nullable Column columnFor(String name) {
    Column found = binder.matcher().isIgnored(name) ? null : match(name);
    return found != null && found.loadable() && !binder.transform().takesPlace(found)
        ? found
        : null;
  }

  /** Says that the field goes nowhere, unless the user asked for that. */
  public void passOver(String name) {
    if (!binder.matcher().isIgnored(name)) {
      String why =
          match(name) == null
              ? "matches no column of "
              : "is for a column that cannot be loaded in ";
      binder
          .notices()
          .accept(
              "The folder field %s %s, and is passed over."
                  .formatted(Words.quoted(name), why + binder.table().name()));
    }
  }
}
