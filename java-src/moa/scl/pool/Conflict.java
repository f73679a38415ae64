package moa.scl.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import moa.scl.space.Metric;
import moa.scl.space.Points;

/**
 * What a concept would lose by taking in a trial's rows. Errors on those rows cannot tell new
 * territory from contradiction, since a few outliers make a model sure of ground that it has hardly
 * seen. So the loss is counted on the concept's own rows, which weighs it by the data at stake.
 */
final class Conflict {
    /** The share of its rows that a concept may lose; five times that, if all of the trial's ground is new. */
    private static final double BEARABLE = 0.03;

    // The present's share of the density: where it has a say, and where the concept has next to none.
    private static final double CONTESTED = 0.3;
    private static final double NOVEL = 0.95;

    /** A smaller share of rows on ground of their own is put down to chance. */
    private static final double NOTABLE = 0.2;

    private final double lost;
    private final double novel;
    private final List<Sample> untouched = new ArrayList<>();

    Conflict(Metric metric, Trial trial, Stored concept) {
        List<Sample> past = concept.sample();
        Points points = Sample.points(trial.rows, metric.features());
        ToDoubleFunction<Sample> presentShare =
                row -> new Neighbourhood(row.x, points, concept.past(metric.features()), metric).presentShare();
        int overruled = 0;
        for (Sample row : past) {
            double share = presentShare.applyAsDouble(row);
            if (share == 0) {
                untouched.add(row);
            } else if (share >= CONTESTED) {
                overruled += (trial.candidate.model.misses(row) ? 1 : 0) - (row.missed ? 1 : 0);
            }
        }
        if (untouched.size() < NOTABLE * past.size()) {
            untouched.clear();
        }
        lost = (double) overruled / past.size();
        List<Sample> present = trial.judged();
        novel = (double) present.stream().mapToDouble(presentShare).filter(share -> share > NOVEL).count() / present.size();
    }

    boolean isContradiction() {
        return lost >= BEARABLE * (1 + 4 * novel);
    }

    boolean isNewTerritory() {
        return novel >= NOTABLE;
    }

    /** The concept's rows that lie where the trial has none. */
    List<Sample> untouched() {
        return untouched;
    }
}
