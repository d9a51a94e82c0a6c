package dev.sluice.internal.format;

import dev.sluice.options.Format;
import org.jspecify.annotations.Nullable;

/** Looks through all of an input's records for what its first bytes cannot rule out. */
final class RecordScreen {
  static final int SAMPLE_BYTES = 1 << 16;
  static final RecordScreen NONE = new RecordScreen(null, null);

  private final @Nullable Decorations decorations;
  private final @Nullable BackslashGuard backslashes;

  private RecordScreen(@Nullable Decorations decorations, @Nullable BackslashGuard backslashes) {
    this.decorations = decorations;
    this.backslashes = backslashes;
  }

  static boolean appliesTo(Document document) {
    Dialect dialect = document.dialect();
    // In the text format, an empty line of one column is a value.
    boolean text = dialect.format() == Format.TEXT && dialect.width() > 1;
    return !document.settings().strict
        && !dialect.isSheet()
        && (dialect.format() == Format.CSV || text);
  }

  /** The sample holds the input's first records. */
  static RecordScreen of(Document document, Block sample) {
    Dialect dialect = document.dialect();
    return new RecordScreen(
        new Decorations(document.name(), dialect, sample),
        dialect.format() == Format.CSV
            ? new BackslashGuard(document.name(), dialect, document.settings(), sample)
            : null);
  }

  /** Blanks the lines that are no data. */
  void tidy(Block block) {
    if (decorations != null) {
      decorations.blank(block);
    }
  }

  /** Throws if a record could be meant in two ways. */
  void requireUnambiguous(Block block) {
    if (backslashes != null) {
      backslashes.check(block);
    }
  }
}
