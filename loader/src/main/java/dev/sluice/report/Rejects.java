package dev.sluice.report;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A summary of the records set aside.
 *
 * @param files the files that hold them; each has a {@code .reasons.jsonl} beside it
 * @param causes how many this run found of each cause
 * @param examples the first few
 */
public record Rejects(List<Path> files, Map<String, Long> causes, List<Reject> examples) {}
