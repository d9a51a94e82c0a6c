package dev.sluice.connect;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** An ASN.1 value in DER, as far as private keys need it. The JDK keeps its own parser private. */
@SuppressWarnings("ArrayRecordComponent")
record Der(byte tag, byte[] content) {
  static final byte INTEGER = 0x02;
  static final byte OCTET_STRING = 0x04;
  static final byte SEQUENCE = 0x30;

  /**
   * @throws IllegalArgumentException if the bytes are not DER
   */
  static Der parse(byte[] encoded) {
    return next(ByteBuffer.wrap(encoded));
  }

  static Der sequence(Der... items) {
    var content = new ByteArrayOutputStream();
    for (Der item : items) {
      content.writeBytes(item.encoded());
    }
    return new Der(SEQUENCE, content.toByteArray());
  }

  List<Der> items() {
    List<Der> items = new ArrayList<>();
    for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
      items.add(next(rest));
    }
    return items;
  }

  Der item(int index) {
    List<Der> items = items();
    require(index < items.size());
    return items.get(index);
  }

  String hex() {
    return HexFormat.of().formatHex(content);
  }

  int intValue() {
    return new BigInteger(content).intValue();
  }

  byte[] encoded() {
    var out = new ByteArrayOutputStream();
    out.write(tag);
    if (content.length > 0xFF) {
      out.write(0x82);
      out.write(content.length >> 8);
    } else if (content.length > 0x7F) {
      out.write(0x81);
    }
    out.write(content.length);
    out.writeBytes(content);
    return out.toByteArray();
  }

  private static Der next(ByteBuffer in) {
    require(in.remaining() >= 2);
    byte tag = in.get();
    int length = Byte.toUnsignedInt(in.get());
    if (length > 0x7F) {
      int digits = length - 0x80;
      require(digits <= 2 && digits <= in.remaining());
      for (length = 0; digits > 0; digits--) {
        length = (length << 8) | Byte.toUnsignedInt(in.get());
      }
    }
    require(length <= in.remaining());
    byte[] content = new byte[length];
    in.get(content);
    return new Der(tag, content);
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("not DER");
    }
  }
}
