package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.spi.FlatColumn;
import org.jspecify.annotations.Nullable;

/** boolean. */
final class BooleanEncoder extends Encoder {
  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    if (to - from == 1) {
      int letter = bytes[from] | 0x20;
      boolean truth = letter == 't' || letter == 'y' || bytes[from] == '1';
      return (truth || letter == 'f' || letter == 'n' || bytes[from] == '0')
          && encodeBoolean(truth, out);
    } else if (Digits.spells(bytes, from, to, "true") || Digits.spells(bytes, from, to, "yes")) {
      return encodeBoolean(true, out);
    }
    return (Digits.spells(bytes, from, to, "false") || Digits.spells(bytes, from, to, "no"))
        && encodeBoolean(false, out);
  }

  @Override
  public boolean encodeBoolean(boolean value, Bytes out) {
    out.putByteField(value ? 1 : 0);
    return true;
  }

  @Override
  public @Nullable FixedForm fixedForm(FlatColumn.Kind values) {
    return values == FlatColumn.Kind.BOOLEAN ? new FixedForm(1, 0, 0, 1) : null;
  }
}
