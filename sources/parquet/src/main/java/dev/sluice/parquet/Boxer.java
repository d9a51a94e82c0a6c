package dev.sluice.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.rows.RowBuilder;
import dev.sluice.spi.BoxingSink;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns an entry into an object, for a list or a map to hold. */
final class Boxer implements BoxingSink {
  private static final char REPLACEMENT = 0xFFFD;

  /** Why the value that is being put together cannot be loaded. */
  @Nullable String problem;

  private @Nullable Object boxed;

  @Nullable Object box(Vector vector, int entry) {
    vector.write(entry, this);
    return vector.column.type().kind() == ValueType.Kind.JSON && boxed instanceof String text
        ? new JsonText(text)
        : boxed;
  }

  @Override
  public RowBuilder add(@Nullable Object value) {
    boxed = value;
    return this;
  }

  @Override
  public void addInvalid(String why, Object standIn) {
    problem = why;
    boxed = standIn;
  }

  @Override
  public void addUtf8(byte[] text, int from, int to) {
    String decoded = new String(text, from, to - from, UTF_8);
    boxed = decoded;
    if (decoded.indexOf(REPLACEMENT) >= 0) {
      byte[] bytes = Arrays.copyOfRange(text, from, to);
      if (!Arrays.equals(decoded.getBytes(UTF_8), bytes)) {
        addInvalid("a string in the value is not valid UTF-8.", bytes);
      }
    }
  }

  @Override
  public RowBuilder addUtf8(byte[] text) {
    addUtf8(text, 0, text.length);
    return this;
  }
}
