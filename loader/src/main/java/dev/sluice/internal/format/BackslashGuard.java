package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.Lines;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.report.Reports;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stops at what means one thing in CSV and another in the text format of PostgreSQL and MySQL: an
 * unquoted {@code \N}, and backslash escapes.
 */
final class BackslashGuard {
  private static final String NULL = "\\N";
  private static final long BACKSLASHES = Swar.repeat('\\');

  private enum Backslashes {
    NONE,
    /** Each is one of the text format's escapes. */
    ESCAPES,
    /** Some could be no escape, as in a Windows path. */
    LITERAL
  }

  private final String file;
  private final Dialect dialect;
  private final CsvSyntax syntax;
  private final ReadSettings settings;
  private final byte delimiter;
  private final boolean quoted;

  /** Whether the input could be read as the text format, for all that its first records show. */
  private final boolean mayBeText;

  /** Whether {@code \t} or {@code \\} is in doubt even with nothing else against CSV. */
  private final boolean doubtsEscapes;

  BackslashGuard(String file, Dialect dialect, ReadSettings settings, Block sample) {
    this.file = file;
    this.dialect = dialect;
    this.settings = settings;
    syntax = dialect.syntax();
    delimiter = new Delimiter(syntax.delimiter()).first();
    boolean literal = false;
    byte[] bytes = sample.bytes();
    for (int record = 0; record < sample.count(); record++) {
      literal |=
          backslashesIn(bytes, sample.start(record), sample.end(record)) == Backslashes.LITERAL;
    }
    quoted = hasQuotes(sample);
    mayBeText =
        !literal
            && syntax.spacing() == CsvSyntax.Spacing.NONE
            && syntax.widths() == null
            && settings.escape == null
            && delimiter != '\\';
    doubtsEscapes =
        mayBeText
            && settings.format == null
            && (settings.nulls.contains(NULL) || (delimiter == '\t' && !quoted));
  }

  private boolean hasQuotes(Block block) {
    byte[] bytes = block.bytes();
    long quotes = Swar.repeat(syntax.quote());
    int end = block.count() == 0 || !syntax.hasQuote() ? 0 : block.length();
    for (int at = Swar.find(bytes, 0, end, quotes);
        at < end;
        at = Swar.find(bytes, at + 1, end, quotes)) {
      if (at == 0
          || Lines.isBreak(bytes[at - 1])
          || syntax.delimiter().indexOf(bytes[at - 1]) >= 0) {
        return true;
      }
    }
    return false;
  }

  /** Throws at the first such record. With a null marker named, it only notes an escape. */
  void check(Block block) {
    byte[] bytes = block.bytes();
    boolean stops = settings.nulls.isEmpty();
    if (!(stops || doubtsEscapes) || !Swar.contains(bytes, 0, block.length(), BACKSLASHES)) {
      return;
    }
    Splitter splitter = dialect.splitter(settings, new OpenKeys());
    var fields = new Fields();
    for (int record = 0; record < block.count(); record++) {
      if (!mayMatter(bytes, block.start(record), block.end(record))) {
        continue;
      }
      boolean whole = isWhole(splitter, block, record, fields);
      if (stops && hasNull(fields)) {
        throw nullMarker(block, record);
      }
      String escaped = escapedValue(block, record, fields, whole);
      if (escaped == null && stops && breaksRecord(splitter, block, record, whole)) {
        escaped = new String(block.original(record), UTF_8).strip();
      }
      if (escaped != null && stops) {
        throw failure(
            block,
            record,
            Words.quoted(escaped) + " seems to hold backslash escapes.",
            Message.of(
                "Use %s to decode them, or --format %s to keep them as they are",
                asText(block), "csv"));
      } else if (escaped != null) {
        block.warn(
            Message.of(
                "%s: backslashes are stored as they stand. If they are escapes, use %s in place of {--null}.",
                file, asText(block)));
        return;
      }
    }
  }

  /**
   * Spares the reader's thread from splitting the records of a file with many other backslashes.
   */
  private boolean mayMatter(byte[] bytes, int from, int to) {
    for (int at = Swar.find(bytes, from, to, BACKSLASHES);
        at < to;
        at = Swar.find(bytes, at + 1, to, BACKSLASHES)) {
      byte next = bytes[at + 1];
      boolean marker =
          next == 'N'
              && (at + 2 == to
                  || bytes[at + 2] == delimiter
                  || bytes[at + 2] <= ' '
                  || syntax.widths() != null);
      boolean breaks = mayBeText && (at + 1 == to || next == delimiter || Lines.isBreak(next));
      if (marker ? settings.nulls.isEmpty() : doubtsEscapes || breaks) {
        return true;
      }
    }
    return false;
  }

  private boolean isWhole(Splitter splitter, Block block, int record, Fields fields) {
    try {
      fields.reset(block.bytes());
      return !splitter.split(block.bytes(), block.start(record), block.end(record), fields)
          || fields.count() == dialect.width();
    } catch (RecordError _) {
      return false;
    }
  }

  private boolean hasNull(Fields fields) {
    for (int field = 0; field < Math.min(fields.count(), Fields.MOST); field++) {
      if (fields.end(field) - fields.start(field) == NULL.length()
          && !syntax.quotes(fields, field)
          && fields.text(field).equals(NULL)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable String escapedValue(Block block, int record, Fields fields, boolean whole) {
    if (!doubtsEscapes
        || !whole
        || backslashesIn(block.bytes(), block.start(record), block.end(record))
            != Backslashes.ESCAPES) {
      return null;
    }
    for (int field = 0; field < Math.min(fields.count(), Fields.MOST); field++) {
      int end = fields.end(field);
      if (Swar.find(fields.bytes(field), fields.start(field), end, BACKSLASHES) < end - 1
          && fields.hasValue(field)
          && (delimiter != '\t' || !syntax.quotes(fields, field))) {
        return fields.excerpt(field);
      }
    }
    return null;
  }

  /** Says whether a backslash seems to escape a delimiter or line break that CSV takes as one. */
  private boolean breaksRecord(Splitter splitter, Block block, int record, boolean whole) {
    byte[] bytes = block.bytes();
    int from = block.start(record);
    int to = block.end(record);
    if (!mayBeText
        || settings.format != null
        || backslashesIn(bytes, from, to) != Backslashes.ESCAPES) {
      return false;
    }
    var fields = new Fields();
    if (Escapes.isEscaped(bytes, from, to, (byte) '\\')) {
      return !whole
          || (record + 1 < block.count() && !isWhole(splitter, block, record + 1, fields));
    } else if (whole) {
      // Quotes that are escaped with a backslash show that one before a line break is no text.
      int lineBreak = Swar.find(bytes, from, to, Swar.LF, Swar.CR);
      return syntax.escape() == '\\'
          && lineBreak < to
          && Escapes.isEscaped(bytes, from, lineBreak, (byte) '\\');
    }
    return isWhole(
        new TextSplitter(syntax, new NullMarkers(List.of(), NULL), false), block, record, fields);
  }

  private Backslashes backslashesIn(byte[] bytes, int from, int to) {
    Backslashes found = Backslashes.NONE;
    for (int at = Swar.find(bytes, from, to, BACKSLASHES);
        at < to;
        at = Swar.find(bytes, at + 2, to, BACKSLASHES)) {
      byte next = at + 1 < to ? bytes[at + 1] : (byte) '\n';
      boolean drive =
          at - from > 1
              && bytes[at - 1] == ':'
              && Character.isLetter(bytes[at - 2])
              && (at - from == 2 || !Character.isLetterOrDigit(bytes[at - 3]));
      if (next == 'N' && (at + 2 == to || bytes[at + 2] == delimiter)) {
        continue;
      } else if (next != '\\' && (drive || !isEscapable(next))) {
        return Backslashes.LITERAL;
      }
      found = Backslashes.ESCAPES;
    }
    return found;
  }

  private boolean isEscapable(byte next) {
    return "tnr\r\n".indexOf(next) >= 0
        || next == delimiter
        || (next == syntax.quote() && syntax.escape() == '\\');
  }

  private Failure nullMarker(Block block, int record) {
    Message marker = Message.nulls(List.of(NULL, ""));
    Message keep = Message.of("To keep it as text, use --null %s", "");
    boolean escapes = false;
    for (int other = 0; other < block.count() && !escapes; other++) {
      escapes =
          backslashesIn(block.bytes(), block.start(other), block.end(other)) == Backslashes.ESCAPES;
    }
    Message wayOut;
    if (!mayBeText) {
      wayOut = Message.of("Use %s to store it as NULL. %s", marker, keep);
    } else if (escapes || (delimiter == '\t' && !quoted)) {
      wayOut =
          Message.of(
              "Use %s to store it as NULL and decode backslash escapes, or %s if other backslashes are text. %s",
              asText(block), marker, keep);
    } else {
      wayOut =
          Message.of(
              "Use %s to store it as NULL, or %s if backslashes also escape, as in MySQL's files. %s",
              marker, asText(block), keep);
    }
    return failure(block, record, "an unquoted \\N could be NULL or text.", wayOut);
  }

  /** The text format detects nothing, so it must be told all that was detected here. */
  private Message asText(Block block) {
    List<Message> flags = new ArrayList<>(List.of(Message.of("--format %s", "text")));
    if (settings.delimiter == null && !syntax.delimiter().equals("\t")) {
      flags.add(Message.of("--delimiter %s", syntax.delimiter()));
    }
    if (settings.quote == null && (quoted || (delimiter != '\t' && hasQuotes(block)))) {
      flags.add(Message.of("--quote %s", (char) syntax.quote()));
    }
    if (settings.header == null && dialect.header() != null) {
      flags.add(Message.of("--header"));
    }
    return Message.join(" ", flags);
  }

  private Failure failure(Block block, int record, String problem, Message wayOut) {
    return new Failure(
        new Reports.Reject(file, block.line(record), "", RecordError.MALFORMED, problem), wayOut);
  }
}
