package dev.sluice.internal.load;

import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.Site.Fact;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.create.NewTable;
import dev.sluice.internal.create.Survey;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Batchings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.table.Locks;
import dev.sluice.internal.table.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table of one attempt, locked and described.
 *
 * @param name the table's name once the load is committed
 * @param settings the user's, with what --create adds to them
 * @param scratch the name of a new table until it is complete, or null
 * @param ddl the statement that made the table, or null
 */
record Target(
    TableName name,
    Site site,
    TableInfo table,
    TableSettings settings,
    @Nullable TableName scratch,
    @Nullable String ddl) {

  /** Locks an existing table. Two loads that each held the weaker lock could never both replace. */
  static Target lock(Job job, Session lead, Site site, boolean exclusively) {
    if (exclusively && site.has(Fact.TABLE_LOCKABLE)) {
      Locks.requireExclusive(
          lead, List.of(site.name().sql()), job.backoff(job.run().patience.lock()), job::notice);
    }
    TableInfo table = Catalog.lockAndRead(lead, site, "Use --create to make it from the input.");
    return new Target(site.name(), site, table, job.table(), null, null);
  }

  /**
   * With {@code hidden}, the table is committed under another name, for other connections to see.
   */
  static Target create(Job job, Session lead, Site site, boolean hidden, String presence) {
    NewTable design = design(job);
    TableSettings settings = job.table().clone();
    Compatibility.refuse(
        settings.mode.usesKey() && settings.key.isEmpty(),
        "--create with this --mode needs --key, which becomes the primary key.");
    settings.map = design.map();
    TableName name = hidden ? Scratch.newName(site.name().schema()) : site.name();
    lead.execute(design.ddl(name, settings.key));
    if (hidden) {
      Scratch.publish(lead, name, presence);
    }
    Site created = site.withName(name);
    return new Target(
        site.name(),
        created,
        Catalog.read(lead, created),
        settings,
        hidden ? name : null,
        design.ddl(site.name(), settings.key));
  }

  static NewTable design(Job job) {
    Standing standing = job.standing();
    if (standing.newTable == null) {
      Compatibility.refuse(
          job.run().flushInterval != null && !job.input().rereadable(),
          "--create reads the whole input first, so it cannot follow a stream with --flush-interval.");
      job.meters().phase("reading the input");
      var survey = new Survey(job.documents(), job.table(), job::notice);
      new Feed(job, Batchings.choose(job.run(), 1, false), List.of())
          .run("choosing types", survey::observe);
      standing.newTable = survey.design();
    }
    return standing.newTable;
  }
}
