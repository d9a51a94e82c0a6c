package dev.sluice.internal.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sluice.internal.base.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Tries every short spelling on the encoders that read a word at a time. Whatever one accepts must
 * have the value that the JDK reads, and no byte past the field's end may count.
 */
class ShortSpellingsTest {
  private static final Pattern DECIMAL = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)");

  /** With the neighbours of the digits and of the point, and a byte whose high bit is set. */
  private static final String NUMBER_BYTES = "019.-/:\u00b9";

  private final Bytes in = new Bytes();
  private final Bytes out = new Bytes();

  private static Stream<String> spellings(String alphabet, int longest) {
    return longest == 0
        ? Stream.of("")
        : Stream.concat(
            Stream.of(""),
            spellings(alphabet, longest - 1)
                .flatMap(rest -> alphabet.chars().mapToObj(first -> (char) first + rest)));
  }

  private static List<String> numbers() {
    var random = new Random(1);
    Stream<String> longer =
        Stream.generate(
                () -> {
                  var text =
                      new StringBuilder(Long.toString(random.nextLong() >> random.nextInt(50)));
                  int at = random.nextInt(text.length());
                  return text.replace(
                          at,
                          at + 1,
                          "" + NUMBER_BYTES.charAt(random.nextInt(NUMBER_BYTES.length())))
                      .toString();
                })
            .limit(50_000);
    return Stream.concat(spellings(NUMBER_BYTES, 5), longer).toList();
  }

  /** Returns the value's bytes, or null if the encoder abstains. */
  private ByteBuffer encode(Encoder encoder, String spelling) {
    in.truncate(0);
    out.truncate(0);
    byte[] bytes =
        (spelling + (spelling.hashCode() % 2 == 0 ? "55555555" : ".5:55:55")).getBytes(ISO_8859_1);
    in.put(bytes, 0, bytes.length);
    if (!encoder.encode(in.array(), 0, spelling.length(), out)) {
      return null;
    }
    assertEquals(out.size() - Integer.BYTES, out.intAt(0), spelling);
    return ByteBuffer.wrap(out.array(), Integer.BYTES, out.intAt(0));
  }

  private void check(
      Encoder encoder,
      List<String> spellings,
      Function<ByteBuffer, Object> decode,
      Function<String, Object> expected) {
    for (String spelling : spellings) {
      ByteBuffer value = encode(encoder, spelling);
      assertEquals(expected.apply(spelling), value == null ? null : decode.apply(value), spelling);
    }
  }

  @Test
  void integers() {
    Pattern whole = Pattern.compile("-?\\d+");
    check(
        new IntegerEncoder(Long.BYTES),
        numbers(),
        value -> BigInteger.valueOf(value.getLong()),
        text ->
            whole.matcher(text).matches()
                    && text.replace("-", "").length() < 20
                    && new BigInteger(text).bitLength() < Long.SIZE
                ? new BigInteger(text)
                : null);
  }

  @Test
  void floats() {
    check(
        new FloatEncoder(false),
        numbers(),
        ByteBuffer::getDouble,
        text -> DECIMAL.matcher(text).matches() ? Double.valueOf(text) : null);
    check(
        new FloatEncoder(true),
        numbers(),
        ByteBuffer::getFloat,
        text -> DECIMAL.matcher(text).matches() ? Float.valueOf(text) : null);
  }

  @Test
  void doublesNearHalfwayBetweenTwo() {
    var random = new Random(2);
    List<String> spellings = new ArrayList<>();
    for (int round = 0; round < 10_000; round++) {
      double power = Math.scalb(1.0, random.nextInt(-20, 62));
      double value =
          round % 4 == 0
              ? power + random.nextInt(-3, 3) * Math.ulp(power) / 2
              : power * random.nextDouble(1, 2);
      BigDecimal halfway = new BigDecimal(value).add(new BigDecimal(Math.ulp(value) / 2));
      for (int digits = 15; digits <= 20; digits++) {
        for (RoundingMode side : List.of(RoundingMode.DOWN, RoundingMode.UP)) {
          spellings.add(halfway.round(new MathContext(digits, side)).toPlainString());
        }
      }
    }
    check(new FloatEncoder(false), spellings, ByteBuffer::getDouble, Double::valueOf);
  }

  @Test
  void numerics() {
    check(
        new NumericEncoder(-1),
        numbers(),
        ShortSpellingsTest::numeric,
        text -> DECIMAL.matcher(text).matches() ? new BigDecimal(text) : null);
  }

  private static BigDecimal numeric(ByteBuffer value) {
    int groups = value.getShort();
    int weight = value.getShort();
    boolean negative = value.getShort() != 0;
    int scale = value.getShort();
    BigDecimal sum = BigDecimal.ZERO;
    for (int group = 0; group < groups; group++) {
      sum = sum.add(BigDecimal.valueOf(value.getShort(), 4 * (group - weight)));
    }
    return (negative ? sum.negate() : sum).setScale(scale, RoundingMode.UNNECESSARY);
  }

  @Test
  void times() {
    Pattern time = Pattern.compile("([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,6})?)?");
    List<String> spellings = new ArrayList<>();
    for (String base : List.of("23:59:59.999999", "00:00:00.000001", "19:30:07.120")) {
      for (int length = 0; length <= base.length(); length++) {
        for (int at = 0; at < length; at++) {
          for (char other = 1; other < 256; other++) {
            spellings.add(base.substring(0, at) + other + base.substring(at + 1, length));
          }
        }
      }
    }
    check(
        new TemporalEncoder(TemporalEncoder.Kind.TIME, ZoneOffsets.UTC),
        spellings,
        value -> LocalTime.ofNanoOfDay(1000 * value.getLong()),
        text -> time.matcher(text).matches() ? LocalTime.parse(text) : null);
  }
}
