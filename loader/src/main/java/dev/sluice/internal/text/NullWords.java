package dev.sluice.internal.text;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Dialect;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.NullMarkers;
import dev.sluice.internal.format.RecordCursor;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Points out words such as NULL and NA that go to a text column as they stand, since NA is also
 * Namibia. It looks at a load's first records, and at a few of each later block.
 */
final class NullWords {
  private static final int FIRST_RECORDS = 200;
  private static final int LATER_RECORDS = 4;
  private static final int LONGEST_RECORD = 1 << 14;
  private static final int LONGEST_WORD = 6;

  private final Consumer<CharSequence> notices;
  private final Set<String> noted = new LinkedHashSet<>();

  NullWords(Consumer<CharSequence> notices) {
    this.notices = notices;
  }

  void lookAt(Block block, Layout layout) {
    ReadSettings settings = layout.document().settings();
    Dialect dialect = layout.document().dialect();
    if (settings.strict
        || dialect.format() != Format.CSV
        || dialect.isSheet()
        || block.length() / block.count() > LONGEST_RECORD) {
      return;
    }
    var records = new RecordCursor(layout.splitters().get(), dialect.width());
    int most = block.origin().sequence() == 0 ? FIRST_RECORDS : LATER_RECORDS;
    records.open(block);
    while (records.nextWellFormed() && records.index() < most) {
      Fields fields = records.fields();
      for (SentField slot : layout.slots()) {
        int field = slot.field();
        if (field < fields.count()
            && fields.end(field) - fields.start(field) <= LONGEST_WORD
            && slot.column() != null
            && slot.type().category() == 'S'
            && fields.hasValue(field)
            && !dialect.syntax().quotes(fields, field)
            && NullMarkers.isCommon(fields.text(field))
            && noted.add(fields.text(field))) {
          List<String> markers = new ArrayList<>(noted);
          markers.addAll(settings.nulls.isEmpty() ? List.of("") : settings.nulls);
          notices.accept(
              Message.of(
                  "%s, column %s: %s is stored as text. If it means NULL, use %s.",
                  layout.document().place(block.line(records.index())),
                  slot.name(),
                  Words.quoted(fields.text(field)),
                  Message.nulls(markers)));
        }
      }
    }
  }
}
