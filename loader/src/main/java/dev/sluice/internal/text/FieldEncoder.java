package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.encode.ZoneGuard;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.spelling.Conventions;
import dev.sluice.internal.spelling.Notation;
import dev.sluice.internal.spelling.Respeller;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.PgType;
import dev.sluice.internal.value.TextEncoder;
import org.jspecify.annotations.Nullable;

/** Everything that one slot's value may need besides its plain encoder. */
final class FieldEncoder {
  private static final int KEPT_BYTES = 1 << 20;

  private final SentField slot;
  private final String file;
  private final @Nullable Encoder plain;
  private final @Nullable Respeller respeller;
  private final @Nullable Notation notation;
  private final boolean emptyIsNull;
  private final boolean needsWrittenZone;
  private final boolean unjudged;
  private final @Nullable Bytes constantDefault;
  private final Bytes respelled = new Bytes();
  private final Bytes converted = new Bytes();
  private boolean respellsFirst;

  /** Passes on, as text, the values that the plain encoder would have taken. */
  private final Encoder plainSpellings =
      new Encoder() {
        @Override
        public boolean encode(byte[] bytes, int from, int to, Bytes out) {
          return accepts(bytes, from, to, out) && TextEncoder.VERBATIM.encode(bytes, from, to, out);
        }
      };

  FieldEncoder(SentField slot, Layout layout, WireFormat wire) {
    this.slot = slot;
    PgType type = slot.type();
    file = layout.document().name();
    plain = wire.encoderFor(type);
    Conventions.Watched watched = layout.watched().get(slot.field());
    boolean strict = layout.document().settings().strict;
    respeller =
        watched == null || !watched.column().equals(slot.name())
            ? null
            : new Respeller(layout.conventions(), watched, type);
    notation = strict ? null : Notation.of(type, slot.name());
    emptyIsNull = !strict && !(type.holdsEmptyText() && slot.cast().equals(type.names().bare()));
    needsWrittenZone = ZoneGuard.applies(slot, wire);
    unjudged = wire.isUnjudged(type);
    String constant = slot.column() == null ? null : slot.column().constantDefault();
    constantDefault = constant == null ? null : Bytes.of(constant);
  }

  SentField slot() {
    return slot;
  }

  /** Says whether the server may refuse a value of this type that the encoder let through. */
  boolean isUnjudged() {
    return unjudged;
  }

  boolean emptyIsNull() {
    return emptyIsNull;
  }

  boolean hasConstantDefault() {
    return constantDefault != null;
  }

  /** Returns the encoder that the hot loop may call on a field as it is, for the coming batch. */
  @Nullable Encoder direct(boolean binary) {
    Encoder encoder = withoutNotation(binary);
    Notation foreign = notation;
    if (foreign == null || encoder == null) {
      return encoder;
    }
    return new Encoder() {
      @Override
      public boolean encode(byte[] bytes, int from, int to, Bytes out) {
        return !foreign.mayApply(bytes, from, to) && encoder.encode(bytes, from, to, out);
      }
    };
  }

  private @Nullable Encoder withoutNotation(boolean binary) {
    respellsFirst = respeller != null && respeller.comesFirst();
    if (binary && plain != null) {
      return respellsFirst ? requireNonNull(respeller).forUnmarked(plain) : plain;
    }
    if (respeller == null && !needsWrittenZone) {
      return TextEncoder.VERBATIM;
    }
    return plain == null || respellsFirst ? null : plainSpellings;
  }

  @Nullable Encoder plain() {
    return plain;
  }

  /** Writes the field, or returns false to abstain. In text, it never abstains. */
  boolean encode(Fields fields, Block block, int record, boolean binary, Bytes out) {
    int field = slot.field();
    int kind = fields.kind(field);
    if ((kind & (Fields.NULL | Fields.ABSENT)) != 0
        || (emptyIsNull && (kind & Fields.NULL_UNLESS_TEXT) != 0)) {
      out.putNullField();
      return true;
    }
    byte[] bytes = fields.bytes(field);
    int from = fields.start(field);
    int to = fields.end(field);
    boolean accepted = !binary && !respellsFirst && accepts(bytes, from, to, out);
    respelled.truncate(0);
    if (respeller != null
        && !accepted
        && respeller.respell(fields, block, record, file, respelled)) {
      bytes = respelled.array();
      from = 0;
      to = respelled.size();
    }
    if (notation != null && notation.mayApply(bytes, from, to)) {
      converted.reset(KEPT_BYTES);
      if (notation.rewrite(bytes, from, to, converted)) {
        bytes = converted.array();
        from = 0;
        to = converted.size();
      }
    }
    if (binary && plain != null) {
      return plain.encode(bytes, from, to, out);
    } else if (needsWrittenZone && !accepted) {
      requireZone(new String(bytes, from, to - from, UTF_8), block.line(record));
    }
    out.putField(bytes, from, to);
    return true;
  }

  void witness(Fields fields, Block block, int record) {
    if (respeller != null) {
      respeller.witness(fields, block, record);
    }
  }

  boolean encodeDefault(boolean binary, Bytes out) {
    Bytes text = requireNonNull(constantDefault);
    return (binary && plain != null ? plain : TextEncoder.VERBATIM)
        .encode(text.array(), 0, text.size(), out);
  }

  private boolean accepts(byte[] bytes, int from, int to, Bytes scratch) {
    int size = scratch.size();
    boolean accepted = plain != null && plain.encode(bytes, from, to, scratch);
    scratch.truncate(size);
    return accepted;
  }

  private void requireZone(String value, long line) {
    String problem = ZoneGuard.problem(value);
    if (problem != null) {
      throw new Failure(
          new Reports.Reject(file, line, slot.name(), "22009", problem), ZoneGuard.WAY_OUT);
    }
  }
}
