package dev.sluice.internal.objects;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.commit.JointCommit;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Patience;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.options.Method;
import dev.sluice.report.Counts;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.TransactionalWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes batches of Java objects to a table, in transactions that its callers end. */
public final class ObjectWriter<T> {
  private final Connector connector;
  private final String table;
  private final RowMapping<T> mapping;
  private final Method method;
  private volatile @Nullable Binding<T> binding;

  public ObjectWriter(Connector connector, String table, RowMapping<T> mapping, Method method) {
    this.connector = connector;
    this.table = table;
    this.mapping = mapping;
    this.method = method;
  }

  public void writeAndCommit(List<T> batch) {
    // Workers that share the caller's connection must take turns with it.
    synchronized (connector.isSingle() ? this : new Object()) {
      var transaction = new Transaction();
      try {
        transaction.write(batch);
        transaction.commit();
      } finally {
        transaction.rollback();
      }
    }
  }

  public TransactionalWriter<T> transaction() {
    return new Transaction();
  }

  /** Connects with the first batch, so that a sink that gets no record holds nothing. */
  private final class Transaction implements TransactionalWriter<T> {
    private @Nullable Sessions sessions;
    private @Nullable Session session;
    private @Nullable Binding<T> bound;

    @Override
    public void write(List<T> batch) {
      try {
        begin().write(requireNonNull(session), batch);
      } catch (Failure e) {
        throw e.whole();
      }
    }

    private synchronized Binding<T> begin() {
      if (bound == null) {
        rollback();
        sessions =
            new Sessions(
                connector, Patience.DEFAULT, LoggerFactory.getLogger(ObjectWriter.class)::info);
        session = sessions.begin();
        Binding<T> known = binding;
        bound =
            known != null && known.holdsFor(session)
                ? known
                : new Binding<>(session, table, mapping, method);
        binding = bound;
      }
      return bound;
    }

    @Override
    public synchronized void commit() {
      try {
        if (sessions != null && session != null) {
          if (bound != null) {
            bound.sequences.beforeCommit(session);
          }
          JointCommit.ofOne(sessions, session, Counts.NONE).requireAll();
        }
      } finally {
        rollback();
      }
    }

    @Override
    public synchronized void rollback() {
      if (session != null) {
        session.close();
      }
      if (sessions != null) {
        sessions.close();
      }
      session = null;
      sessions = null;
      bound = null;
    }
  }
}
