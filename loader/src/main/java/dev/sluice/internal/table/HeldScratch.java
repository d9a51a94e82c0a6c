package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Patience;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A scratch table with an owner of its own, whose session holds it until it is closed. */
public final class HeldScratch implements AutoCloseable {
  private final Sessions sessions;
  private final Session guard;
  private @Nullable TableName name;

  public HeldScratch(Connector connector, Consumer<String> notices) {
    sessions = new Sessions(connector, Patience.DEFAULT, notices);
    try {
      guard = sessions.begin();
    } catch (RuntimeException e) {
      sessions.close();
      throw e;
    }
  }

  public Sessions sessions() {
    return sessions;
  }

  /** Returns the session that creates the table, and then holds it. */
  public Session guard() {
    return guard;
  }

  public void publish(TableName created) {
    Scratch.publish(guard, created, "");
    name = created;
  }

  @Override
  public void close() {
    guard.close();
    if (name != null) {
      Scratch.drop(sessions, name);
    }
    sessions.close();
  }
}
