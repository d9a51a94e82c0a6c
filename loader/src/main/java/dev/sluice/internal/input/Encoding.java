package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/** How an input's text was stored, so that rejected records can be written the same way. */
public record Encoding(Charset charset, boolean byteOrderMark, boolean compressed) {
  public static final Encoding PLAIN = new Encoding(UTF_8, false, false);

  public byte[] restore(byte[] utf8) {
    return charset.equals(UTF_8) ? utf8 : new String(utf8, UTF_8).getBytes(charset);
  }
}
