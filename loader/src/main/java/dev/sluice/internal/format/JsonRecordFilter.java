package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.input.Lines;
import dev.sluice.internal.input.RecordsPath;
import dev.sluice.internal.input.Window;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Passes on only the records of the arrays at a path, each in a frame for {@link JsonFrameScanner}.
 * It holds one piece of the input at a time, however much lies around or between the records.
 */
final class JsonRecordFilter implements Window.Filter {
  static final int PIECE_BYTES = 1 << 16;
  private static final long OPENING = Swar.repeat('[');
  private static final long FRAME_ENDS = Swar.repeat(JsonFrameScanner.END);

  private enum Place {
    ENVELOPE,
    BEFORE_RECORD,
    RECORD,
    AFTER_RECORD
  }

  private final Window document;
  private final String name;
  private final JsonEnvelope envelope;
  private final JsonBrackets brackets = new JsonBrackets();
  private final Bytes frames = new Bytes();
  private Place place = Place.ENVELOPE;
  private int passedOn;
  private long line;

  /** The line breaks since the last record. */
  private long linesLeftOut;

  private boolean ended;
  private @Nullable Failure fault;

  JsonRecordFilter(Window document, String name, RecordsPath path, int longestValue) {
    this.document = document;
    this.name = name;
    envelope = new JsonEnvelope(path, longestValue);
    line = document.line();
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    if (passedOn == frames.size()) {
      if (fault != null) {
        // The records before a fault go first.
        throw new IOException(fault);
      } else if (ended) {
        return -1;
      }
      frames.truncate(0);
      passedOn = 0;
      filterPiece();
    }
    int count = Math.min(most, frames.size() - passedOn);
    System.arraycopy(frames.array(), passedOn, into, at, count);
    passedOn += count;
    return count;
  }

  private void filterPiece() {
    document.fill(PIECE_BYTES);
    byte[] bytes = document.bytes();
    int start = document.start();
    int limit = start + document.available();
    if (!document.ended() && limit > start && bytes[limit - 1] == '\r') {
      // Its line feed may follow.
      limit--;
    }
    long firstLine = line;
    try {
      int clean = Swar.find(bytes, start, limit, FRAME_ENDS);
      filter(bytes, start, clean);
      if (clean < limit) {
        throw RecordError.malformed(
            "the document is not valid JSON: it holds the control character 0x1E.",
            "Mend the file there");
      } else if (document.ended()) {
        envelope.end();
        ended = true;
      }
    } catch (RecordError e) {
      fault = new Failure(e.at(name, line), e.wayOut());
    }
    document.advance(limit - start, line - firstLine);
  }

  private void filter(byte[] bytes, int from, int limit) {
    int lineEnd = Swar.find(bytes, from, limit, Swar.LF, Swar.CR);
    for (int at = from; at < limit; ) {
      boolean inRecord = place == Place.RECORD;
      int next =
          switch (place) {
            // One line at a time, so that a fault has its own line.
            case ENVELOPE -> inEnvelope(bytes, at, Math.min(lineEnd + 1, limit));
            case RECORD -> inRecord(bytes, at, limit);
            case BEFORE_RECORD, AFTER_RECORD -> betweenRecords(bytes, at, limit);
          };
      while (lineEnd < next) {
        line++;
        linesLeftOut += inRecord ? 0 : 1;
        int after = Lines.after(bytes, lineEnd, limit, true);
        lineEnd = Swar.find(bytes, after, limit, Swar.LF, Swar.CR);
      }
      if (place == Place.RECORD && !inRecord) {
        JsonFrameScanner.begin(linesLeftOut, frames);
        linesLeftOut = 0;
        brackets.reset();
      }
      at = next;
    }
  }

  private int inEnvelope(byte[] bytes, int from, int limit) {
    int to = Math.min(Swar.find(bytes, from, limit, OPENING) + 1, limit);
    place = envelope.opensRecords(bytes, from, to) ? Place.BEFORE_RECORD : Place.ENVELOPE;
    return to;
  }

  private int inRecord(byte[] bytes, int from, int limit) {
    int end = brackets.end(bytes, from, limit);
    if (end == JsonBrackets.UNFINISHED) {
      frames.put(bytes, from, limit);
      return limit;
    }
    frames.put(bytes, from, end);
    frames.put(JsonFrameScanner.END);
    place = Place.AFTER_RECORD;
    return end;
  }

  private int betweenRecords(byte[] bytes, int from, int limit) {
    int at = JsonValueScanner.skipSpace(bytes, from, limit);
    if (at > from) {
      return at;
    } else if (bytes[at] == ']') {
      place = Place.ENVELOPE;
    } else if (place == Place.AFTER_RECORD && bytes[at] == ',') {
      place = Place.BEFORE_RECORD;
      return at + 1;
    } else if (place == Place.BEFORE_RECORD && bytes[at] != ',' && bytes[at] != '}') {
      place = Place.RECORD;
    } else {
      throw RecordError.malformed(
          place == Place.AFTER_RECORD
              ? "a comma or the array's end must follow each record."
              : "a record or the array's end must come here.",
          "Mend the file there");
    }
    return at;
  }
}
