package dev.sluice.internal.reject;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Spool;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Symptoms;
import dev.sluice.internal.report.Reports;
import dev.sluice.report.Reject;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds a load's rejects on disk, in input order, until it is sure to commit. A load that fails or
 * changes plan thus leaves no reject file behind.
 */
public final class RejectSpool implements Closeable {
  private static final int BUFFER = 1 << 16;

  private final RejectTally tally;
  private final @Nullable Path folder;
  private @Nullable Spool spool;
  private @Nullable DataOutputStream out;
  private long count;

  public RejectSpool(RejectTally tally, @Nullable Path folder) {
    this.tally = tally;
    this.folder = folder;
  }

  public void add(BadRecord record) {
    tally.add(record);
    try {
      if (out == null) {
        spool = new Spool(folder);
        out = new DataOutputStream(new BufferedOutputStream(spool.appender(), BUFFER));
      }
      Reject reject = record.reject();
      out.writeInt(record.document());
      out.writeLong(record.ordinal());
      out.writeLong(reject.line());
      writeBytes(out, record.original());
      Message wayOut = Message.from(record.wayOut());
      writeTexts(
          out,
          List.of(
              reject.file(),
              reject instanceof Reports.Reject own ? own.ownPlace() : reject.place(),
              reject.column(),
              reject.sqlState(),
              reject.message(),
              wayOut.template()));
      out.writeInt(wayOut.values().size());
      writeTexts(out, wayOut.values());
      out.writeInt(record.symptoms().values().size());
      writeTexts(out, record.symptoms().values());
      count++;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static void writeTexts(DataOutputStream out, List<String> texts) throws IOException {
    for (String text : texts) {
      writeBytes(out, text.getBytes(UTF_8));
    }
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Merges in the rejects that {@code late} passes, in order, to the consumer that it is given. */
  public void merge(Consumer<Consumer<BadRecord>> late) {
    Cursor early = new Cursor();
    Spool old = spool;
    spool = null;
    out = null;
    count = 0;
    tally.clear();
    try {
      late.accept(record -> {
        early.drainBefore(record.ordinal(), this::add);
        add(record);
      });
      early.drainBefore(Long.MAX_VALUE, this::add);
    } finally {
      if (old != null) {
        old.close();
      }
    }
  }

  public boolean isEmpty() {
    return count == 0;
  }

  /** Moves the rejects to a new spool, which outlives the closing of this one. */
  public RejectSpool handOver() {
    var heir = new RejectSpool(tally, folder);
    heir.spool = spool;
    heir.out = out;
    heir.count = count;
    spool = null;
    out = null;
    count = 0;
    return heir;
  }

  public void forEach(Consumer<BadRecord> action) {
    new Cursor().drainBefore(Long.MAX_VALUE, action);
  }

  private final class Cursor {
    private final DataInputStream in;
    private long left = count;
    private @Nullable BadRecord next;

    Cursor() {
      try {
        if (out != null) {
          out.flush();
        }
      } catch (IOException e) {
        throw failure(e);
      }
      in =
          new DataInputStream(
              spool == null
                  ? InputStream.nullInputStream()
                  : new BufferedInputStream(spool.open(), BUFFER));
      next = read();
    }

    void drainBefore(long ordinal, Consumer<BadRecord> action) {
      for (; next != null && next.ordinal() < ordinal; next = read()) {
        action.accept(next);
      }
    }

    private @Nullable BadRecord read() {
      if (left-- == 0) {
        return null;
      }
      try {
        int document = in.readInt();
        long ordinal = in.readLong();
        long line = in.readLong();
        byte[] original = bytes();
        return new BadRecord(
            document,
            ordinal,
            original,
            new Reports.Reject(text(), line, text(), text(), text(), text(), Optional.empty()),
            new Message(text(), texts()),
            new Symptoms(texts(), 0, 0));
      } catch (IOException e) {
        throw failure(e);
      }
    }

    private List<String> texts() throws IOException {
      List<String> values = new ArrayList<>();
      for (int more = in.readInt(); more > 0; more--) {
        values.add(text());
      }
      return values;
    }

    private String text() throws IOException {
      return new String(bytes(), UTF_8);
    }

    private byte[] bytes() throws IOException {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      return bytes;
    }
  }

  private Failure failure(IOException e) {
    return Failure.of(
        "Cannot write rejected rows in " + (folder == null ? "the temporary folder" : folder), e);
  }

  @Override
  public void close() {
    if (spool != null) {
      spool.close();
    }
  }
}
