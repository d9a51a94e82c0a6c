package dev.sluice.spi;

import java.io.IOException;
import java.util.Optional;

/** A file in a {@link Store}. */
public interface RemoteFile {
  /** Returns its address without any secret. Messages show it, and the ledger knows it by that. */
  String name();

  /**
   * Requests {@code length} bytes from an offset; all of the rest if that is {@link
   * Long#MAX_VALUE}. The first request is from offset 0. If its answer has a {@linkplain
   * Transfer#version version}, later ones should ask for the same.
   */
  Transfer fetch(long offset, long length) throws IOException;

  /** Returns the {@linkplain Transfer#version version} that a listing gave, if any. */
  default Optional<String> listedVersion() {
    return Optional.empty();
  }
}
