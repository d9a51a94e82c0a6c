package dev.sluice.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;

class VectorTest {
  @Test
  void emptyStringsAfterADictionaryEndsAreNotLookedUpInIt() {
    var text = new ValueType(ValueType.Kind.TEXT, Optional.of("text"), 0);
    var column = new Column(0, "name", Type.BYTE_ARRAY, 0, text, 0, 0);
    var buffers = new Buffers();
    var dictionary = new Vector(column, buffers);
    dictionary.reserve(1);
    dictionary.values[dictionary.size++] =
        Vector.place(dictionary.append(new byte[] {'a'}, 0, 1), 1);
    var batch = new Vector(column, buffers);
    batch.reserve(2);
    batch.lookUp(dictionary, (into, at, _) -> into[at] = 0, batch.size++, 1);
    batch.values[batch.size++] = Vector.place(batch.append(new byte[0], 0, 0), 0);

    assertThat(batch.flat()).isEmpty();
    assertThat(batch.lengthOf(0)).isEqualTo(1);
    assertThat(batch.lengthOf(1)).isZero();
  }
}
