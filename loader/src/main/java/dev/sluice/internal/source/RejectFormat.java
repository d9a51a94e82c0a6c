package dev.sluice.internal.source;

import dev.sluice.report.Reject;
import java.nio.file.Path;

/** How rejected records are written, so that the file can be mended and loaded. */
public interface RejectFormat {
  /** Returns the name of the file if the user gives none. */
  Path defaultName();

  /** Returns the text that a file of this input's records begins with. */
  String header(int input);

  /** Returns a record with whatever else it needs to be loaded from that file. */
  default byte[] record(int input, byte[] original) {
    return original;
  }

  /** Returns the folders that the file must lie in to give its records their values, if any. */
  default String folders(int input) {
    return "";
  }

  /** Returns UTF-8 text in the input's own encoding. */
  byte[] encode(int input, byte[] text);

  /** Returns the reject with its place in the format's own terms, if those are not lines. */
  default Reject locate(Reject reject) {
    return reject;
  }
}
