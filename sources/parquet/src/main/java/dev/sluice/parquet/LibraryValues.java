package dev.sluice.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesReader;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Values in the delta and byte-stream-split encodings, which parquet-java reads one at a time. */
record LibraryValues(Column column, ValuesReader reader) implements Values {
  private static final int LARGEST_BLOCK = 1 << 20;

  static Values of(
      Column column, Encoding encoding, int entries, byte[] content, int from, int to) {
    if (encoding != Encoding.BYTE_STREAM_SPLIT) {
      checkDeltaHeader(streamOf(content, from, to), entries);
    }
    PrimitiveTypeName physical =
        column.physical() == Type.BYTE_ARRAY
            ? PrimitiveTypeName.BINARY
            : PrimitiveTypeName.valueOf(column.physical().name());
    var type =
        new PrimitiveType(PrimitiveType.Repetition.REQUIRED, physical, column.length(), "value");
    ValuesReader reader =
        org.apache.parquet.column.Encoding.valueOf(encoding.name())
            .getValuesReader(new ColumnDescriptor(new String[0], type, 0, 0), ValuesType.VALUES);
    return new LibraryValues(column, opened(reader, entries, streamOf(content, from, to)));
  }

  static Integers bitPackedLevels(int highest, int entries, byte[] content, int from, int to) {
    ValuesReader reader =
        opened(
            new ByteBitPackingValuesReader(highest, Packer.BIG_ENDIAN),
            entries,
            streamOf(content, from, to));
    return (into, at, count) -> {
      for (int index = at; index < at + count; index++) {
        into[index] = reader.readInteger();
      }
    };
  }

  private static ByteBufferInputStream streamOf(byte[] content, int from, int to) {
    return ByteBufferInputStream.wrap(ByteBuffer.wrap(content, from, to - from).slice());
  }

  private static ValuesReader opened(ValuesReader reader, int entries, ByteBufferInputStream in) {
    try {
      reader.initFromPage(entries, in);
      return reader;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The library allocates whatever these numbers say. */
  private static void checkDeltaHeader(ByteBufferInputStream in, int entries) {
    try {
      int block = BytesUtils.readUnsignedVarInt(in);
      int parts = BytesUtils.readUnsignedVarInt(in);
      int count = BytesUtils.readUnsignedVarInt(in);
      Damage.check(
          block <= LARGEST_BLOCK && parts <= block && count <= entries,
          "a page's deltas are impossible");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void read(Vector into, int at, int count) {
    for (int index = at; index < at + count; index++) {
      into.values[index] =
          switch (column.physical()) {
            case INT32 -> reader.readInteger();
            case INT64 -> reader.readLong();
            case FLOAT -> Float.floatToRawIntBits(reader.readFloat());
            case DOUBLE -> Double.doubleToRawLongBits(reader.readDouble());
            default -> readBytes(into);
          };
    }
  }

  private long readBytes(Vector into) {
    byte[] value = reader.readBytes().getBytesUnsafe();
    Damage.check(
        column.length() == 0 || column.length() == value.length, "a value's length is wrong");
    int start = into.append(value, 0, value.length);
    return Vector.place(start, start + value.length);
  }
}
