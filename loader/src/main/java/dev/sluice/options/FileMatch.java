package dev.sluice.options;

/** When a file counts as one that the table has had. */
public enum FileMatch {
  /** When its name and bytes both are known. If only one is, the load stops. */
  NAME_AND_CONTENT,
  /** When its name is known, whatever it holds now. */
  BY_NAME,
  /** When its bytes are known, under whatever name. */
  BY_CONTENT
}
