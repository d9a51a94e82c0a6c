package dev.sluice.internal.input;

import dev.sluice.options.Format;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How inputs are read. A null means "detect it". Never changed once it is in use. */
public final class ReadSettings implements Cloneable {
  public @Nullable Format format;
  public @Nullable Character delimiter;
  public char quote = '"';
  public @Nullable Character escape;
  public @Nullable Boolean header;
  public long skipLines;
  public long limit = Long.MAX_VALUE;
  public List<String> nulls = List.of();
  public @Nullable Charset encoding;
  public @Nullable Character decimal;
  public @Nullable String dateOrder;
  public @Nullable String timeZone;
  public @Nullable SheetChoice sheet;
  public boolean strict;
  public int maxRecordBytes = 64 << 20;

  @Override
  public ReadSettings clone() {
    try {
      return (ReadSettings) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
