package dev.sluice.internal.format;

import dev.sluice.internal.base.Words;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** What counts as JSON, and the words for what does not. */
final class JsonSyntax {
  static final int MOST_DEPTH = 1000;
  private static final int LONGEST_KEY = 50_000;
  private static final int LONGEST_WORD = "-Infinity".length();
  private static final JsonFactory JSON = factory(Integer.MAX_VALUE);

  private JsonSyntax() {}

  private static JsonFactory factory(int longestValue) {
    return JsonFactory.builder()
        .disable(JsonFactory.Feature.CHARSET_DETECTION)
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(MOST_DEPTH)
                .maxNameLength(LONGEST_KEY)
                .maxNumberLength(longestValue)
                .maxStringLength(longestValue)
                .build())
        .build();
  }

  static JsonParser parser(byte[] bytes, int from, int to) {
    return JSON.createParser(ObjectReadContext.empty(), bytes, from, to - from);
  }

  /** Returns a parser that is fed its bytes. It holds one string or number at a time. */
  static JsonParser fedParser(int longestValue) {
    return factory(longestValue).createNonBlockingByteArrayParser(ObjectReadContext.empty());
  }

  /** Says whether the fault may be only that the text ends, after this many bytes. */
  static boolean isAtEnd(JacksonException e, int length) {
    return e instanceof UnexpectedEndOfInputException
        || (e.getLocation() != null && length - e.getLocation().getByteOffset() <= LONGEST_WORD);
  }

  /** Says what is wrong with the subject, such as "the record". */
  static String fault(String subject, JacksonException e) {
    if (e instanceof StreamConstraintsException) {
      return "the JSON is nested more than %s deep, or has a key longer than %s bytes."
          .formatted(Words.count(MOST_DEPTH), Words.count(LONGEST_KEY));
    }
    String why =
        e.getOriginalMessage()
            .replaceAll("(?s) ?\\((start marker|for \\w+ starting|not recognized).*", "");
    return subject + " is not valid JSON: " + Words.sentence(why);
  }
}
