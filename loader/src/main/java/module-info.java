/** Bulk-loads files and Java objects into PostgreSQL. Start at {@link dev.sluice.Loader}. */
@SuppressWarnings("requires-automatic")
module dev.sluice {
  requires transitive java.sql;
  requires static org.jspecify;
  requires static org.tukaani.xz;
  requires ch.randelshofer.fastdoubleparser;
  requires tools.jackson.core;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.jdbi.v3.core;
  requires org.postgresql.jdbc;
  requires org.slf4j;

  exports dev.sluice;
  exports dev.sluice.connect;
  exports dev.sluice.options;
  exports dev.sluice.report;
  exports dev.sluice.rows;
  exports dev.sluice.sink;
  exports dev.sluice.spi;

  uses dev.sluice.spi.Store;
  uses dev.sluice.spi.WorkbookReader;
  uses dev.sluice.spi.ColumnarFormat;
}
