package dev.sluice.internal.objects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.value.PgType;
import java.util.List;
import org.junit.jupiter.api.Test;

/** With no server, since a plain PostgreSQL lacks pgvector. */
class VectorSpellingTest {
  @Test
  void numbersGoInSquareBrackets() {
    var names = new PgType.Names("vector", "vector", "vector");
    var type = new PgType(names, new PgType.Oids(0, 0, 0), "vector_recv", -1, 'U', List.of(), null);
    assertThat(JavaSpelling.of(new float[] {0.1f, -1e-7f}, type)).isEqualTo("[0.1,-1.0E-7]");
    assertThat(JavaSpelling.of(List.of(1, 2.5), type)).isEqualTo("[1,2.5]");
  }
}
