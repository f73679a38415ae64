package moa.scl.pool;

import java.util.ArrayList;
import java.util.List;
import moa.clusterers.Clusterer;
import moa.scl.space.Metric;

/**
 * Concept similarity (Li, Wu and Hu, 2012), which needs no labels. Two windows are of one concept if
 * their clusters' centres are within the larger radius, and of two if beyond both radii together.
 */
final class Similarity implements Watch, Recogniser {
    private static final long serialVersionUID = 1L;

    /** So that rounding does not part clusters whose rows are all equal. */
    private static final double NEGLIGIBLE = 1e-9;

    private final Clusterer clusterer;
    private final Metric metric;
    private final int window;
    private final ArrayList<Sample> latest = new ArrayList<>();

    Similarity(Clusterer clusterer, Metric metric, int window) {
        this.clusterer = clusterer;
        this.metric = metric;
        this.window = window;
    }

    @Override
    public void reset(boolean dismissed) {
        latest.clear();
    }

    @Override
    public int check(List<Sample> waiting, RowVotes rowVotes, Stored active, boolean settled) {
        latest.add(waiting.get(waiting.size() - 1));
        if (latest.size() < window) {
            return 0;
        }
        Clusters clusters = new Clusters(latest, clusterer, metric);
        latest.clear();
        if (active.clusters == null) {
            active.clusters = clusters;
        }
        double[] gap = clusters.against(active.clusters, metric);
        return gap[0] > gap[1] + gap[2] + NEGLIGIBLE ? Math.min(window, waiting.size()) : 0;
    }

    /** On a window that follows the alarm, since the one that raised it may straddle the change. */
    @Override
    public Verdict judge(Trial trial, List<Stored> concepts, Stored active, boolean lastCall) {
        int count = trial.rows.size();
        if (count < trial.rowsAtAlarm + window && !lastCall) {
            return null;
        }
        trial.candidate.clusters = new Clusters(trial.rows.subList(count - window, count), clusterer, metric);
        Verdict verdict = Verdict.fresh(trial, List.of());
        double nearest = Double.POSITIVE_INFINITY;
        for (Stored concept : concepts) {
            double distance = distanceIfSame(trial.candidate, concept);
            if (distance < nearest) {
                nearest = distance;
                verdict = Verdict.known(concept);
            }
        }
        return verdict;
    }

    private double distanceIfSame(Stored one, Stored other) {
        if (one.clusters == null || other.clusters == null) {
            return Double.NaN;
        }
        double[] gap = one.clusters.against(other.clusters, metric);
        return gap[0] <= Math.max(gap[1], gap[2]) + NEGLIGIBLE ? gap[0] : Double.NaN;
    }

    @Override
    public boolean duplicates(Stored concept, Stored other) {
        return !Double.isNaN(distanceIfSame(concept, other) + distanceIfSame(other, concept));
    }
}
