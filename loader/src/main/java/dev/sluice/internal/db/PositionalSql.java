package dev.sluice.internal.db;

import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * Tells Jdbi that every question mark in our own SQL is a parameter, and nothing else is. Its
 * default parser takes array slices for named parameters, and is slow to start.
 */
final class PositionalSql implements SqlParser {
  @Override
  public ParsedSql parse(String sql, StatementContext context) {
    String[] pieces = sql.split("\\?", -1);
    ParsedSql.Builder parsed = ParsedSql.builder().append(pieces[0]);
    for (int index = 1; index < pieces.length; index++) {
      parsed.appendPositionalParameter().append(pieces[index]);
    }
    return parsed.build();
  }

  @Override
  public String nameParameter(String name, StatementContext context) {
    return "?";
  }
}
