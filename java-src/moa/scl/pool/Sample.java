package moa.scl.pool;

import java.io.Serializable;
import java.util.Collection;
import moa.scl.space.Points;

/** A row as the pool keeps it, with how it was predicted when it came. */
class Sample implements Serializable {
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

    /** The label as a learner gets it. */
    double target() {
        return label;
    }

    boolean isMissedBy(double[] vote) {
        return isLabelled() && Votes.winner(vote) != label;
    }

    /** Takes the vote of the concept that it is filed under. */
    void note(double[] vote) {
        missed = isMissedBy(vote);
    }

    double likelihood(double[] vote) {
        return Votes.likelihood(vote, label);
    }

    /** 1 if two votes on it agree, -1 if they differ, and 0 if both abstain. */
    int agreement(double[] one, double[] other) {
        int winner = Votes.winner(one);
        return winner != Votes.winner(other) ? -1 : winner < 0 ? 0 : 1;
    }
}
