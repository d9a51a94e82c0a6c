package dev.sluice;

import dev.sluice.internal.db.Sql;
import dev.sluice.internal.ledger.LedgerSchema;
import dev.sluice.internal.plan.Compatibility;

/**
 * The SQL for the ledger, which loads that run in parallel or resume keep in the schema {@code
 * sluice_state}. A load creates it if its role may; otherwise the database's owner runs this.
 */
public final class LedgerScript {
  private LedgerScript() {}

  /** Returns the statements that create the ledger, or add what an older one lacks. */
  public static String ddl() {
    return LedgerSchema.script();
  }

  /** Returns the statements that let a role use it. The name is as at login, with no quotes. */
  public static String grants(String role) {
    Compatibility.refuse(role.isEmpty(), "A role's name cannot be empty.");
    return """
    GRANT USAGE ON SCHEMA sluice_state TO %1$s;
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA sluice_state TO %1$s;
    """
        .formatted(role.equals("PUBLIC") ? role : Sql.name(role));
  }
}
