package dev.sluice.internal.create;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.mapping.ColumnMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Profiles the fields in the inputs' folder names. Each input counts as one value. */
public final class FolderProfiles {
  private FolderProfiles() {}

  /** Returns each field's profile by its name, without the values that a header overrules. */
  static Map<String, Profile> of(List<Document> documents) {
    return of(
        documents, document -> Objects.requireNonNullElse(document.dialect().header(), List.of()));
  }

  private static Map<String, Profile> of(
      List<Document> documents, Function<Document, List<String>> headers) {
    Map<String, Profile> profiles = new LinkedHashMap<>();
    var classifier = new Classifier(documents.getFirst().settings());
    for (Document document : documents) {
      List<String> header = headers.apply(document);
      document
          .folderFields()
          .forEach((name, value) -> {
            if (ColumnMatcher.findField(header, name) == null) {
              observe(
                  document, value, classifier, profiles.computeIfAbsent(name, _ -> new Profile()));
            }
          });
    }
    return profiles;
  }

  /** Returns each field's SQL type by its name, for inputs that have no header. */
  public static Map<String, String> types(List<Document> documents) {
    Map<String, String> types = new LinkedHashMap<>();
    // Typed records are not respelled, so a local spelling stays text.
    of(documents, _ -> List.of())
        .forEach((name, profile) ->
            types.put(
                name,
                (profile.kinds & Profile.LOCAL_NUMBER) != 0 ? "text" : profile.type(false, true)));
    return types;
  }

  private static void observe(
      Document document, @Nullable String value, Classifier classifier, Profile profile) {
    if (value == null || (value.isEmpty() && !document.settings().strict)) {
      return;
    }
    Bytes text = Bytes.of(value);
    int kind =
        value.isEmpty()
            ? Profile.TEXT
            : classifier.kindOf(text.array(), 0, text.size(), 0, profile);
    profile.kinds |= kind;
    if (kind != Profile.TEXT) {
      profile.typed++;
    } else if (profile.texts++ == 0) {
      profile.firstText = Words.quoted(value) + " in " + document.name();
      profile.firstTextOrdinal = Long.MAX_VALUE - 1;
    }
  }
}
