package dev.sluice.internal.reject;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.source.RejectFormat;
import dev.sluice.report.Reject;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes rejected records as they were read, under their header, with their reasons beside them.
 * Inputs whose headers differ get a file each, so that every file can be mended and loaded.
 */
public final class RejectFiles implements Closeable {
  private record Pair(MarkedFile records, MarkedFile reasons) {}

  /** Records of one kind can share a file. */
  private record Kind(String folders, ByteBuffer header) {}

  private final @Nullable Path named;
  private final RejectFormat format;
  private final List<Pair> pairs = new ArrayList<>();
  private final Map<Kind, Pair> byHeader = new HashMap<>();
  private ListedReasons listed = new ListedReasons(List.of());
  private final ByteArrayOutputStream reason = new ByteArrayOutputStream();
  private @Nullable JsonGenerator json;
  private List<String> committed = List.of();
  private String load = "";
  private boolean done;
  private final Set<Path> marked = new HashSet<>();

  /** Without a name, the files are named after the input. */
  public RejectFiles(@Nullable Path named, RejectFormat format) {
    this.named = named;
    this.format = format;
  }

  /**
   * Takes over the files of an earlier run, and returns false if any was moved or changed since.
   *
   * @param complete whether they already list the rejects of records that are not committed
   */
  public boolean resume(List<String> marks, boolean complete) {
    committed = marks;
    boolean intact = rollBack();
    listed =
        new ListedReasons(
            complete ? pairs.stream().map(pair -> pair.reasons().path()).toList() : List.of());
    committed = mark();
    return intact;
  }

  public void belongTo(String loadKey) {
    load = loadKey;
  }

  /**
   * Refuses a named file that holds anything, unless a run of this very load left it, and committed
   * nothing. A hidden file beside it names the load for as long as that is unfinished.
   */
  public void requireFree(boolean mayReclaim) {
    if (named == null) {
      return;
    }
    try {
      if (mayReclaim && isOurs(named)) {
        marked.add(named);
        deleteIfOrdinary(named);
        deleteIfOrdinary(RejectNames.reasonsOf(named));
      }
    } catch (IOException e) {
      throw failure(e);
    }
    RejectNames.requireUnused(named);
  }

  private boolean isOurs(Path rejects) throws IOException {
    return Files.isRegularFile(marker(rejects)) && Files.readString(marker(rejects)).equals(load);
  }

  private void markAsOurs(Path rejects) throws IOException {
    Files.writeString(marker(rejects), load);
    marked.add(rejects);
  }

  /** An empty mark fits any file, and another load may have taken the name since. */
  private @Nullable MarkedFile restore(String mark) throws IOException {
    Path path = MarkedFile.pathOf(mark);
    boolean taken = mark.startsWith("0 ") && path.toFile().length() > 0 && !isOurs(path);
    MarkedFile file = taken ? null : MarkedFile.restore(mark);
    if (file != null) {
      markAsOurs(path);
    }
    return file;
  }

  private static Path marker(Path rejects) {
    return rejects.resolveSibling("." + rejects.getFileName() + ".unfinished");
  }

  private static void deleteIfOrdinary(Path path) throws IOException {
    if (Files.isRegularFile(path, java.nio.file.LinkOption.NOFOLLOW_LINKS)) {
      Files.delete(path);
    }
  }

  public void finished() {
    done = true;
  }

  /** Takes the first file's name now, so that a run that resumes this one knows it as its own. */
  public void reserve() {
    try {
      if (pairs.isEmpty()) {
        open("");
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public void write(BadRecord record) {
    int input = record.document();
    try {
      byte[] why = describe(record.reject());
      if (listed.contains(why)) {
        return;
      }
      Pair pair = pairFor(input);
      byte[] original = format.record(input, record.original());
      pair.records().write(format.encode(input, original));
      if (original.length == 0 || !endsLine(original[original.length - 1])) {
        pair.records().write(format.encode(input, new byte[] {'\n'}));
      }
      pair.reasons().write(why);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static boolean endsLine(byte last) {
    return last == '\n' || last == '\r';
  }

  private byte[] describe(Reject reject) {
    if (json == null) {
      json =
          JsonFactory.builder()
              .rootValueSeparator("")
              .build()
              .createGenerator(ObjectWriteContext.empty(), reason);
    }
    reason.reset();
    json.writeStartObject();
    json.writeStringProperty("file", reject.file());
    json.writeNumberProperty("line", reject.line());
    Reject located = format.locate(reject);
    if (!located.equals(reject)) {
      json.writeStringProperty("place", located.place());
    }
    json.writeStringProperty("column", reject.column().isEmpty() ? null : reject.column());
    json.writeStringProperty("sqlstate", reject.sqlState());
    json.writeStringProperty("message", reject.message());
    json.writeEndObject();
    json.writeRaw('\n');
    json.flush();
    return reason.toByteArray();
  }

  private Pair pairFor(int input) throws IOException {
    byte[] header = format.encode(input, format.header(input).getBytes(UTF_8));
    var kind = new Kind(foldersFor(input), ByteBuffer.wrap(header));
    Pair pair = byHeader.get(kind);
    for (int index = 0; pair == null; index++) {
      Pair candidate = index < pairs.size() ? pairs.get(index) : open(kind.folders());
      boolean free =
          foldersOf(candidate).equals(kind.folders()) && !byHeader.containsValue(candidate);
      if (free && candidate.records().isEmpty()) {
        candidate.records().write(header);
        pair = candidate;
      } else if (free && candidate.records().startsWith(header)) {
        pair = candidate;
      }
    }
    byHeader.put(kind, pair);
    return pair;
  }

  /** A device or a pipe takes the records as they are, since no folder belongs beside it. */
  private String foldersFor(int input) {
    String folders = format.folders(input);
    return folders.isEmpty() || (Files.exists(wanted()) && !Files.isRegularFile(wanted()))
        ? ""
        : folders;
  }

  private String foldersOf(Pair pair) {
    return RejectNames.foldersOf(pair.records().path(), wanted());
  }

  private Pair open(String folders) throws IOException {
    boolean free =
        named != null
            && folders.isEmpty()
            && named.toFile().length() == 0
            && pairs.stream().noneMatch(pair -> foldersOf(pair).isEmpty());
    Path path =
        free ? requireNonNull(named) : RejectNames.claim(RejectNames.below(folders, wanted()));
    markAsOurs(path);
    var pair = new Pair(new MarkedFile(path), new MarkedFile(RejectNames.reasonsOf(path)));
    pairs.add(pair);
    return pair;
  }

  private Path wanted() {
    return named != null ? named : format.defaultName();
  }

  /** Makes the files durable, and returns the marks to record with the rows. */
  public List<String> mark() {
    try {
      List<String> marks = new ArrayList<>();
      for (Pair pair : pairs) {
        marks.add(pair.records().mark());
        marks.add(pair.reasons().mark());
      }
      return marks;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /**
   * Notes that the rows that go with these marks are committed, or may be. Returns the marks
   * before.
   */
  public List<String> keep(List<String> marks) {
    List<String> before = committed;
    committed = marks;
    return before;
  }

  /** Cuts the files back to what is committed, and returns false if one is no longer as it was. */
  public boolean rollBack() {
    try {
      Set<Path> kept = committed.stream().map(MarkedFile::pathOf).collect(Collectors.toSet());
      closeAll(file -> !kept.contains(file.path().toAbsolutePath()));
      for (int index = 0; index < committed.size(); index += 2) {
        MarkedFile records = restore(committed.get(index));
        MarkedFile reasons = records == null ? null : MarkedFile.restore(committed.get(index + 1));
        if (records != null && reasons != null) {
          pairs.add(new Pair(records, reasons));
        } else if (records != null) {
          records.close();
        }
      }
      return 2 * pairs.size() == committed.size();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void closeAll(Predicate<MarkedFile> unwanted) throws IOException {
    for (Pair pair : pairs) {
      for (MarkedFile file : List.of(pair.records(), pair.reasons())) {
        file.close();
        if (unwanted.test(file)) {
          deleteIfOrdinary(file.path());
        }
      }
    }
    pairs.clear();
    byHeader.clear();
  }

  /** Returns the files that hold committed rejects. */
  public List<Path> paths() {
    Path here = Path.of("").toAbsolutePath();
    return IntStream.range(0, committed.size() / 2)
        .mapToObj(index -> committed.get(2 * index))
        .filter(mark -> !mark.startsWith("0 "))
        .map(MarkedFile::pathOf)
        .map(path -> path.startsWith(here) ? here.relativize(path) : path)
        .toList();
  }

  private Failure failure(IOException e) {
    return Failure.of("Cannot write the rejected rows to " + wanted(), e);
  }

  /** Leaves only what is committed, and no empty file. */
  @Override
  public void close() {
    try {
      rollBack();
      closeAll(MarkedFile::isEmpty);
      if (done || paths().isEmpty()) {
        marked.forEach(path -> marker(path).toFile().delete());
        marked.forEach(path -> RejectNames.deleteEmptyFolders(path, wanted()));
      }
    } catch (IOException | Failure e) {
      LoggerFactory.getLogger(RejectFiles.class).warn("Could not tidy the reject files", e);
    }
  }
}
