package dev.sluice.internal.create;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.JsonPaths;
import dev.sluice.internal.format.OpenKeys;
import dev.sluice.internal.format.RecordCursor;
import java.util.Arrays;
import java.util.List;

/**
 * Profiles the fields of the blocks that one worker is given. Malformed records are left to the
 * load.
 */
final class Surveyor {
  private static final int FIELD_BITS = 14;

  private final Document document;
  private final OpenKeys keys;
  private final RecordCursor records;
  private final Classifier classifier;
  private final int noValue;
  private Profile[] profiles = new Profile[0];

  Surveyor(Document document, JsonPaths paths) {
    keys = new OpenKeys(paths);
    this.document = document;
    records = document.records(keys);
    classifier = new Classifier(document.settings());
    noValue =
        Fields.UNSOUND
            | (document.settings().strict ? Fields.NULL | Fields.ABSENT : Fields.NO_VALUE);
    growTo(document.dialect().width(), 0);
  }

  Document document() {
    return document;
  }

  List<String> keys() {
    return keys.names();
  }

  List<Profile> profiles() {
    return List.of(profiles);
  }

  void observe(Block block) {
    for (records.open(block); records.nextWellFormed(); ) {
      observe(records.fields(), block, records.index());
    }
  }

  private void observe(Fields fields, Block block, int record) {
    if (fields.count() > profiles.length) {
      growTo(fields.count(), block.ordinal(record));
    }
    for (int field = 0; field < fields.count(); field++) {
      Profile profile = profiles[field];
      int origin = fields.kind(field);
      if ((origin & noValue) != 0 || !(profile.isOpen() || (origin & Fields.NESTED) != 0)) {
        continue;
      }
      int kind =
          fields.start(field) == fields.end(field)
              ? Profile.TEXT
              : classifier.kindOf(
                  fields.bytes(field), fields.start(field), fields.end(field), origin, profile);
      profile.kinds |= kind;
      if (kind == Profile.MARKER) {
        profile.markers.add(fields.text(field));
        profile.markerCount++;
      } else if (kind == Profile.TEXT) {
        profile.texts++;
      } else {
        profile.typed++;
        continue;
      }
      if (profile.firstText.isEmpty()) {
        profile.firstText =
            Words.quoted(fields.text(field)) + " in " + document.place(block.line(record));
        profile.firstTextOrdinal = block.ordinal(record);
      }
    }
  }

  private void growTo(int count, long ordinal) {
    int known = profiles.length;
    profiles = Arrays.copyOf(profiles, count);
    for (int field = known; field < count; field++) {
      profiles[field] = new Profile();
      profiles[field].position = ordinal << FIELD_BITS | field;
    }
  }
}
