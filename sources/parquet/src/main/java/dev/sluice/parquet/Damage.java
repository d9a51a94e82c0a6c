package dev.sluice.parquet;

import java.io.IOException;

/** The bytes do not say what a Parquet file can say. Whoever knows the place reports it. */
final class Damage extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Damage(String what) {
    super(what);
  }

  static void check(boolean sound, String otherwise) {
    if (!sound) {
      throw new Damage(otherwise);
    }
  }

  /** Any exception of a decoder counts, since the libraries' own have no common class. */
  static IOException in(String place, Exception cause) {
    String what = cause instanceof Damage ? cause.getMessage() : "it cannot be decoded";
    return new IOException("it is damaged in " + place + ": " + what, cause);
  }
}
