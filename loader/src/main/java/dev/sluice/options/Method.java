package dev.sluice.options;

/** How rows travel to the server. */
public enum Method {
  /** Binary COPY, or text COPY for a batch that an encoder abstains from. */
  COPY,
  /** One prepared INSERT for each batch, with an array parameter for each column. */
  INSERT
}
