package dev.sluice.internal.encode;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.value.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deals a payload's rows into shares, by the binary form of their keys. One per worker. */
public final class KeyDealer {
  private final List<String> keyColumns;
  private final List<String> hashed;
  private final @Nullable SeenIntegers seen;
  private final WireFormat wire;
  private final List<Payload> shares;
  private final Bytes encoded = new Bytes();
  private long[] integers = {};
  private boolean unsure;
  private int lastShare;

  /** A key column: its place in the row and, if it is hashed, its encoder. */
  private record Part(int index, @Nullable Encoder encoder, boolean isInteger) {}

  /**
   * Each of the {@code hashed} key columns must have an encoder. A key that is one integer is noted
   * in {@code seen}, and for any other that is null.
   */
  public KeyDealer(
      List<String> keyColumns,
      List<String> hashed,
      @Nullable SeenIntegers seen,
      WireFormat wire,
      int shareCount,
      int batchBytes) {
    this.hashed = hashed;
    this.seen = seen;
    this.keyColumns = keyColumns;
    this.wire = wire;
    shares = Stream.generate(() -> Payload.forBatchesOf(batchBytes)).limit(shareCount).toList();
  }

  /**
   * Returns null if some key is spelled in a way that only the server can read, or holds a NULL: it
   * would match no row, and so be added again if the load were repeated.
   */
  public @Nullable List<Payload> deal(Payload payload) {
    shares.forEach(share -> share.reset(payload.isBinary()));
    unsure = false;
    integers = integers.length < payload.rows() ? new long[payload.rows()] : integers;
    payload.forEachRun(0, payload.rows(), (shape, from, to) -> deal(payload, shape, from, to));
    if (seen != null && !unsure) {
      seen.add(integers, payload.rows());
    }
    if (unsure || payload.rows() != 1) {
      return unsure ? null : shares;
    }
    // A lone row may be very large, so its payload is the share.
    List<Payload> dealt = new ArrayList<>(shares);
    dealt.set(lastShare, payload);
    return dealt;
  }

  private void deal(Payload payload, RowShape shape, int from, int to) {
    List<SentField> slots = shape.slots();
    Part[] parts =
        IntStream.range(0, slots.size())
            .filter(index -> keyColumns.contains(slots.get(index).name()))
            .mapToObj(index -> partOf(index, slots.get(index)))
            .toArray(Part[]::new);
    unsure |= parts.length != keyColumns.size();
    for (int row = from; row < to && !unsure; row++) {
      lastShare = KeyShares.of(hashOf(payload, row, parts), shares.size());
      if (payload.rows() > 1) {
        Payload share = shares.get(lastShare);
        share.bytes().put(payload.bytes().array(), payload.start(row), payload.start(row + 1));
        share.endRow(shape, payload.record(row));
      }
    }
  }

  private Part partOf(int index, SentField slot) {
    Encoder encoder =
        hashed.contains(slot.name()) ? requireNonNull(wire.encoderFor(slot.type())) : null;
    return new Part(index, encoder, slot.type().isInteger());
  }

  private long hashOf(Payload payload, int row, Part[] parts) {
    Bytes bytes = payload.bytes();
    long sum = 0;
    int at = payload.start(row) + Short.BYTES;
    int index = 0;
    for (Part part : parts) {
      for (; index < part.index(); index++) {
        at += Integer.BYTES + Math.max(bytes.intAt(at), 0);
      }
      int length = bytes.intAt(at);
      int start = at + Integer.BYTES;
      encoded.reset(1 << 20);
      Encoder encoder = part.encoder();
      if (length < 0 || encoder == null) {
        unsure |= length < 0;
      } else if (payload.isBinary()) {
        sum += hashOf(bytes, at, part, row);
      } else if (encoder.encode(bytes.array(), start, start + length, encoded)) {
        sum += hashOf(encoded, 0, part, row);
      } else {
        unsure = true;
      }
    }
    return sum;
  }

  private long hashOf(Bytes bytes, int field, Part part, int row) {
    int start = field + Integer.BYTES;
    int length = bytes.intAt(field);
    if (!part.isInteger()) {
      return KeyShares.hash(bytes.array(), start, start + length);
    }
    long value = bytes.array()[start];
    for (int at = 1; at < length; at++) {
      value = value << Byte.SIZE | (bytes.array()[start + at] & 0xFF);
    }
    integers[row] = value;
    return KeyShares.hash(value);
  }
}
