package dev.sluice;

import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import javax.sql.DataSource;

/** The way from a load to its server, with a fault proxy somewhere on it. */
record Network(FaultProxy proxy, PgBouncer pooler, DataSource dataSource) implements AutoCloseable {
  private static final int POOL_SIZE = 12;

  /** Where the proxy is. */
  enum Topology {
    DIRECT,
    BEFORE_THE_POOLER,
    BEHIND_THE_POOLER
  }

  static Network open(TestDatabase database, Topology topology) throws IOException {
    if (topology == Topology.BEFORE_THE_POOLER) {
      var pooler = PgBouncer.start(database, POOL_SIZE);
      var proxy = new FaultProxy(pooler.address(), Duration.ZERO);
      return new Network(proxy, pooler, database.dataSourceVia(proxy.port()));
    }
    var proxy = new FaultProxy(database);
    var pooler = topology == Topology.DIRECT ? null : PgBouncer.start(database, proxy, POOL_SIZE);
    return new Network(
        proxy, pooler, database.dataSourceVia(pooler == null ? proxy.port() : pooler.port()));
  }

  @Override
  public void close() throws IOException {
    try (pooler) {
      proxy.close();
    }
  }
}
