package dev.sluice.internal.load;

import dev.sluice.internal.base.Reusables;
import dev.sluice.internal.encode.Lineage;
import dev.sluice.internal.lane.Landing;
import dev.sluice.internal.merge.KeySplit;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.source.BatchEncoder;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.table.OmittedIds;
import dev.sluice.internal.table.SequenceCatchUp;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.internal.write.Destination;
import dev.sluice.report.LoadPlan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan and all that follows from it. None of it is tied to a session.
 *
 * @param settings those of each session that writes
 */
record PreparedLoad(
    TargetTable target,
    BoundRecords bound,
    Plan plan,
    LoadPlan summary,
    Map<String, String> settings,
    Destination destination,
    Landing landing,
    @Nullable KeySplit split,
    List<OmittedIds> ids,
    List<Lineage.Constant> times,
    SequenceCatchUp sequences,
    Reusables<BatchEncoder> encoders) {}
