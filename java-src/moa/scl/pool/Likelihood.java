package moa.scl.pool;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import moa.scl.space.Metric;

/** The concept that best predicts the recent labels, unless a new model clearly does better. */
final class Likelihood implements Recogniser {
    private static final long serialVersionUID = 1L;

    /** The lead, in nats, that counts as clear. */
    private static final double CLEAR = 8;

    // A concept's errors, in standard deviations above their usual rate.
    private static final double AS_USUAL = 0.5;
    private static final double TOO_MANY = 3;

    /** Null if new territory is not told from contradiction. */
    private final Metric metric;

    Likelihood(Metric metric) {
        this.metric = metric;
    }

    @Override
    public Verdict judge(Trial trial, List<Stored> concepts, Stored active, boolean lastCall) {
        Stored best = Collections.max(concepts, Comparator.comparingDouble(c -> trial.lead(c, active, trial.judgedFrom())));
        if (trial.lead(best, active, 0) < CLEAR) {
            best = active;
        }
        double surprise = trial.surprise(best);
        double lead = trial.lead(trial.candidate, best, trial.judgedFrom());
        // A new model can beat a young concept merely by having as many rows.
        boolean mature = best.rows >= 2 * trial.rows.size();
        if (lead < CLEAR || surprise < TOO_MANY && !(mature && lead >= 2 * CLEAR)) {
            return surprise < AS_USUAL && lead < 0 || lastCall ? Verdict.known(best) : null;
        }
        if (metric == null) {
            return Verdict.fresh(trial, List.of());
        }
        Conflict withActive = new Conflict(metric, trial, active);
        if (!withActive.isContradiction()) {
            boolean unknown = withActive.isNewTerritory() && trial.surprise(active) >= TOO_MANY;
            return unknown ? Verdict.extended(active) : Verdict.known(active);
        }
        Conflict withBest = best == active ? withActive : new Conflict(metric, trial, best);
        if (!withBest.isContradiction() && withBest.isNewTerritory()) {
            return Verdict.extended(best);
        }
        return Verdict.fresh(trial, withActive.untouched());
    }

    /** The other gets no more of this one's rows wrong than this one did when they came. */
    @Override
    public boolean duplicates(Stored concept, Stored other) {
        List<Sample> rows = concept.sample();
        long missed = rows.stream().filter(row -> row.missed).count();
        return !rows.isEmpty() && rows.stream().filter(other.model::misses).count() <= missed;
    }
}
