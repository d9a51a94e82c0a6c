package dev.sluice.examples;

import dev.sluice.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;
import javax.sql.DataSource;

/**
 * A file that another database keeps in a table {@code uploads (name, content)}, read a piece at a
 * time.
 */
public record StoredFile(DataSource store, String name) implements InputFile {
  private static final int PIECE_BYTES = 1 << 20;

  @Override
  public Optional<String> identity() {
    return Optional.of("uploads/" + name);
  }

  /** Each update gives the row a new xmin. */
  @Override
  public String version() throws IOException {
    return select("xmin::text", String.class);
  }

  @Override
  public OptionalLong size() throws IOException {
    return OptionalLong.of(select("length(content)::bigint", Long.class));
  }

  @Override
  public InputStream open(long offset) {
    return new InputStream() {
      private long position = offset;
      private InputStream piece = InputStream.nullInputStream();

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int at, int most) throws IOException {
        if (piece.available() == 0) {
          byte[] next =
              select("substr(content, " + (position + 1) + ", " + PIECE_BYTES + ")", byte[].class);
          position += next.length;
          piece = new ByteArrayInputStream(next);
        }
        return piece.read(into, at, most);
      }
    };
  }

  private <T> T select(String expression, Class<T> type) throws IOException {
    try (Connection connection = store.getConnection();
        PreparedStatement statement =
            connection.prepareStatement("SELECT " + expression + " FROM uploads WHERE name = ?")) {
      statement.setString(1, name);
      try (ResultSet row = statement.executeQuery()) {
        if (!row.next()) {
          throw new IOException("it is not among the uploads");
        }
        return type.cast(row.getObject(1));
      }
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
