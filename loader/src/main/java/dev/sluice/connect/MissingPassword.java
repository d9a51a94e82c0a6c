package dev.sluice.connect;

import org.jspecify.annotations.Nullable;
import org.postgresql.plugin.AuthenticationPlugin;
import org.postgresql.plugin.AuthenticationRequestType;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/**
 * The server asked for a password and there is none. The driver's own error for this can be told
 * from others only by its translated text.
 */
final class MissingPassword extends PSQLException {
  private static final long serialVersionUID = 1L;

  private MissingPassword() {
    super(
        "The server asks for a password. Give it in the connection string, in PGPASSWORD, or in"
            + " a ~/.pgpass file with mode 0600.",
        PSQLState.CONNECTION_REJECTED);
  }

  /** Stands in for the password, and so also for the driver's own reading of {@code .pgpass}. */
  public static final class Plugin implements AuthenticationPlugin {
    @Override
    public char @Nullable [] getPassword(AuthenticationRequestType type) throws PSQLException {
      if (type == AuthenticationRequestType.GSS) {
        return null; // A Kerberos ticket needs no password.
      }
      throw new MissingPassword();
    }
  }
}
