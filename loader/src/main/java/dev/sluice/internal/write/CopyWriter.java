package dev.sluice.internal.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.report.Counts;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** Writes with COPY, and keeps the statement open from batch to batch, since each costs time. */
final class CopyWriter implements RowWriter {
  private static final byte[] BINARY_HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
  private static final byte[] BINARY_TRAILER = {-1, -1};

  /** Small enough to stay in the server's cache, and for each to show the watchdog progress. */
  private static final int MESSAGE_BYTES = 1 << 18;

  private static final int PIECE_BYTES = MESSAGE_BYTES / 4;
  private static final long BACKSLASHES = Swar.repeat('\\');

  private final Session session;
  private final Destination destination;
  private final boolean oneStatement;
  private final Bytes buffer = new Bytes();
  private final FilterCache filter;
  private @Nullable CopyIn copy;
  private String statement = "";
  private List<SentField> slots = List.of();
  private boolean binary;
  private long sent;
  private Counts counts = Counts.NONE;

  CopyWriter(Session session, Destination destination, boolean oneStatement) {
    this.session = session;
    this.destination = destination;
    this.oneStatement = oneStatement;
    filter = new FilterCache(destination);
  }

  @Override
  public void write(Payload payload, int from, int to) {
    payload.forEachRun(from, to, (shape, first, end) -> write(payload, shape, first, end));
  }

  private void write(Payload payload, RowShape shape, int from, int to) {
    if (!destination.copyFilter().admits(payload, shape, from, to)) {
      throw new StatementSplit();
    } else if (shape.slots().isEmpty()) {
      endStatement();
      long stored =
          session.execute(
              "INSERT INTO %s SELECT FROM generate_series(1, %s)"
                  .formatted(destination.table(), Integer.toString(to - from)));
      counts = counts.plus(destination.account(to - from, 0, stored));
      return;
    }
    boolean filtersHere = payload.isBinary() && filter.lookUp(payload, shape, from, to);
    if (filtersHere && filter.hasNewKeys()) {
      endStatement();
      filter.judgeNewKeys(session);
    }
    open(shape, payload.isBinary());
    if (filtersHere) {
      sendKept(payload, from, to);
    } else if (binary) {
      send(payload.bytes().array(), payload.start(from), payload.start(to));
    } else {
      sendAsText(payload, shape.slots().size(), from, to);
    }
    sent += to - from;
  }

  @SuppressWarnings("ReferenceEquality") // Only a shortcut.
  private void open(RowShape shape, boolean inBinary) {
    if (copy != null && shape.slots() == slots && inBinary == binary) {
      return;
    }
    slots = shape.slots();
    String wanted =
        "COPY %s (%s) FROM STDIN%s%s"
            .formatted(
                destination.table(),
                Sql.names(shape.slots().stream().map(SentField::name).toList()),
                inBinary ? " (FORMAT binary)" : "",
                destination.copyFilter().clause());
    if (copy != null && wanted.equals(statement)) {
      return;
    } else if (copy != null && oneStatement) {
      throw new StatementSplit();
    }
    endStatement();
    copy = session.startCopy(wanted);
    statement = wanted;
    binary = inBinary;
    if (binary) {
      send(BINARY_HEADER, 0, BINARY_HEADER.length);
    }
  }

  private void send(byte[] bytes, int from, int to) {
    CopyIn open = requireNonNull(copy);
    for (int next = from; next < to; next += MESSAGE_BYTES) {
      int at = next;
      session.call(connection -> {
        open.writeToCopy(bytes, at, Math.min(MESSAGE_BYTES, to - at));
        return open;
      });
    }
  }

  private void sendKept(Payload payload, int from, int to) {
    buffer.truncate(0);
    for (int row = from; row < to; row++) {
      int end = payload.start(row + 1);
      for (int at = payload.start(row); at < end && filter.keeps(row); at += PIECE_BYTES) {
        buffer.put(payload.bytes().array(), at, Math.min(end, at + PIECE_BYTES));
        sendIfFull();
      }
    }
    send(buffer.array(), 0, buffer.size());
  }

  private void sendAsText(Payload payload, int width, int from, int to) {
    Bytes framed = payload.bytes();
    int at = payload.start(from);
    buffer.truncate(0);
    for (int row = from; row < to; row++) {
      at += Short.BYTES;
      for (int field = 1; field <= width; field++) {
        int length = framed.intAt(at);
        at += Integer.BYTES;
        if (length < 0) {
          buffer.putShort('\\' << 8 | 'N');
        } else {
          putValue(framed.array(), at, at + length);
          at += length;
        }
        buffer.put(field == width ? '\n' : '\t');
      }
      sendIfFull();
    }
    send(buffer.array(), 0, buffer.size());
  }

  /** A message may end anywhere, so a long value is never held whole. */
  private void sendIfFull() {
    if (buffer.size() >= MESSAGE_BYTES / 2) {
      send(buffer.array(), 0, buffer.size());
      buffer.truncate(0);
    }
  }

  private void putValue(byte[] bytes, int from, int to) {
    int at = from;
    for (; to - at > PIECE_BYTES; at += PIECE_BYTES) {
      putEscaped(bytes, at, at + PIECE_BYTES);
      sendIfFull();
    }
    putEscaped(bytes, at, to);
    sendIfFull();
  }

  private void putEscaped(byte[] bytes, int from, int to) {
    for (int at = from; at < to; ) {
      int special = Swar.findBelowSpaceOr(bytes, at, to, BACKSLASHES, BACKSLASHES);
      buffer.put(bytes, at, special);
      if (special < to) {
        int escape = "\t\n\r\\".indexOf(bytes[special]);
        if (escape < 0) {
          buffer.put(bytes[special]);
        } else {
          buffer.putShort('\\' << 8 | "tnr\\".charAt(escape));
        }
      }
      at = special + 1;
    }
  }

  private void endStatement() {
    CopyIn open = copy;
    if (open == null) {
      return;
    } else if (binary) {
      send(BINARY_TRAILER, 0, BINARY_TRAILER.length);
    }
    long rows = sent;
    copy = null;
    sent = 0;
    long stored = session.call(connection -> open.endCopy());
    long filtered = destination.copyFilter().condition() == null ? 0 : rows - stored;
    counts = counts.plus(destination.account(rows, filtered, stored));
  }

  @Override
  public Counts finish() {
    endStatement();
    Counts finished = counts;
    reset();
    return finished;
  }

  @Override
  public void reset() {
    copy = null;
    sent = 0;
    counts = Counts.NONE;
  }
}
