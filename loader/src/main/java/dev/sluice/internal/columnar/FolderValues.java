package dev.sluice.internal.columnar;

import dev.sluice.internal.format.Document;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.objects.TypedLayout;
import dev.sluice.spi.ValueSink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values in a file's folder names. As a dictionary, each is encoded once. */
record FolderValues(List<@Nullable String> texts) implements ValueSink.Dictionary {
  static FolderValues of(Document document, TypedLayout layout) {
    List<@Nullable String> texts = new ArrayList<>();
    for (String name : layout.constants()) {
      SentField slot = layout.slots().get(layout.read().size() + texts.size());
      String text = document.folderFields().get(name);
      texts.add("".equals(text) && !slot.type().holdsEmptyText() ? null : text);
    }
    return new FolderValues(texts);
  }

  @Override
  public int size() {
    return texts.size();
  }

  @Override
  public void write(int entry, ValueSink values) {
    values.add(texts.get(entry));
  }
}
