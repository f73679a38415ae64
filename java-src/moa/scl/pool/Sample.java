package moa.scl.pool;

import java.io.Serializable;
import java.util.Collection;
import moa.scl.space.Points;

/** A row as the pool keeps it, with how it was predicted when it came. */
final class Sample implements Serializable {
    private static final long serialVersionUID = 1L;

    final double[] x;

    /** -1 if it has none. */
    final int label;

    final double weight;
    final long position;

    /** Whether the concept that it is filed under got it wrong. */
    boolean missed;

    boolean fastRight;

    Sample(double[] x, int label, double weight, long position) {
        this.x = x;
        this.label = label;
        this.weight = weight;
        this.position = position;
    }

    static Points points(Collection<Sample> rows, int features) {
        Points points = new Points(features, rows.size());
        rows.forEach(row -> points.add(row.x, row.label));
        return points;
    }

    boolean isLabelled() {
        return label >= 0;
    }

    boolean isMissedBy(double[] vote) {
        return isLabelled() && Votes.winner(vote) != label;
    }
}
