package dev.sluice.internal.create;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.ReadSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says why a new column has another type than its values may suggest. */
final class TypeNotes {
  private TypeNotes() {}

  static Optional<Message> of(
      String column, Profile profile, Function<Profile, String> typeOf, ReadSettings read) {
    String type = typeOf.apply(profile);
    if (profile.isDatedByFormat() && !type.equals("text")) {
      return Optional.of(
          Message.of(
              "The column %s is %s, since all its numbers fit the date format. If they are no dates, use --type %s=%s.",
              column, type, column, "numeric"));
    }
    String otherwise = type.equals("text") ? typeOf.apply(profile.settled()) : "text";
    if (!otherwise.equals("text") && profile.markerCount > 0) {
      return Optional.of(
          Message.of(
              "The column %s is text only because of %s%s. With %s it would be %s.",
              column,
              profile.firstText,
              profile.markerCount > 1
                  ? ", and " + Words.count(profile.markerCount - 1) + " more like it"
                  : "",
              nullFlags(profile, read),
              otherwise));
    } else if (!otherwise.equals("text")) {
      return Optional.of(
          Message.of(
              "The column %s is text only because a two-digit year would be in the future. Use --type %s=%s if it is, or --date-format with RR for the year if 50 to 99 are 1950 to 1999.",
              column, column, otherwise));
    }
    return profile.isNearlyTyped()
        ? Optional.of(
            Message.of("The column %s is text only because of %s.", column, profile.firstText))
        : Optional.empty();
  }

  /** A first marker replaces the empty field as NULL, so that is named too. */
  private static Message nullFlags(Profile profile, ReadSettings read) {
    List<String> known = read.nulls.isEmpty() ? List.of("") : read.nulls;
    return Message.join(
        " ",
        Stream.concat(profile.markers.stream(), known.stream())
            .distinct()
            .map(marker -> Message.of("--null %s", marker))
            .toList());
  }
}
