package dev.sluice.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArrayPoolTest {
  private long made;

  private final ArrayPool<byte[]> pool =
      new ArrayPool<>(
          length -> {
            made += length;
            return new byte[length];
          },
          1 << 16);

  @Test
  void lendsNoArrayTwiceAndSoonMakesNoMore() {
    var random = new Random(1);
    List<byte[]> lent = new ArrayList<>();
    long taken = 0;
    for (int round = 0; round < 5000; round++) {
      int length = random.nextInt(1 << 16);
      byte[] array = pool.take(length);
      assertThat(array.length).isBetween(length, Math.max(2 * length, 128));
      assertThat(lent.contains(array)).isFalse();
      lent.add(array);
      taken += length;
      if (lent.size() > 20) {
        pool.give(lent.remove(random.nextInt(lent.size())));
      }
    }
    assertThat(made).isLessThan(taken / 20);
  }

  @Test
  void keepsNoOutsizeArrayAndNotAllThatOnceFitted() {
    byte[] outsize = pool.take(1 << 17);
    pool.give(outsize);
    assertThat(pool.take(1 << 17)).isNotSameAs(outsize);

    byte[] first = pool.take(1 << 16);
    pool.give(first);
    for (int length = 1 << 15; length > 1000; length /= 2) {
      pool.give(pool.take(length));
    }
    assertThat(pool.take(1 << 16)).isNotSameAs(first);
  }
}
