package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/**
 * How an input's text was stored, so that rejected records can be written the same way.
 *
 * @param decoderBytes roughly the memory that decompressing it takes, or 0 if it is not compressed
 */
public record Encoding(Charset charset, boolean byteOrderMark, long decoderBytes) {
  public static final Encoding PLAIN = new Encoding(UTF_8, false, 0);

  public boolean compressed() {
    return decoderBytes > 0;
  }

  public byte[] restore(byte[] utf8) {
    return charset.equals(UTF_8) ? utf8 : new String(utf8, UTF_8).getBytes(charset);
  }
}
