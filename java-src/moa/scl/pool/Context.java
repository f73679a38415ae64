package moa.scl.pool;

import java.io.Serializable;
import java.util.Arrays;

/**
 * Whether the inputs go on as lately, or have gone back to the ground of an earlier era: Bayes' rule
 * on where the rows and their labels fall. A concept that covers much ground must hedge where its classes overlap.
 * Knowing the era settles that, within a few rows.
 */
final class Context implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int LATELY = Past.ERAS;

    /** The chance, at each row, that the inputs go back to an earlier era, and that they leave one. */
    private static final double GO_BACK = 1e-3;

    private static final double MOVE_ON = 0.02;

    /** The present wins unless an era is this many times as dense, since the latest era is like it. */
    private static final double HANDICAP = 2;

    /** The share of the mean density that every era is given, so that one outlier rules none out. */
    private static final double DOUBT = 0.1;

    /** Added to the votes in all, so that a class with none can still win; and to each count. */
    private static final double SOME_VOTE = 0.04;

    private static final double SOME_COUNT = 0.1;

    /** The trust that eras start with, and regain by so much of the gap at each row. */
    private static final double TRUST = 0.9;

    private static final double FORGIVENESS = 1e-3;

    /** While the belief in the present is above the first, a thrifty design looks at one row in so many. */
    private static final double SURE = 0.99;

    private static final int STRIDE = 5;

    private final double[] beliefs = new double[LATELY + 1];

    /** The probability that eras help. On a stream whose inputs are always on the move, they do not. */
    private double trust = TRUST;

    Context() {
        beliefs[LATELY] = 1;
    }

    boolean hasGoneBack() {
        return beliefs[LATELY] < 0.5;
    }

    boolean canSkip(long position) {
        return beliefs[LATELY] > SURE && position % STRIDE != 0;
    }

    double trust() {
        return trust;
    }

    void learnTrust(double eraLikelihood, double usualLikelihood) {
        trust *= eraLikelihood / (trust * eraLikelihood + (1 - trust) * usualLikelihood);
        trust = Math.min(trust, TRUST);
    }

    void learnRow(Neighbourhood near, int label) {
        trust += FORGIVENESS * (TRUST - trust);
        double[] densities = near.densities(label);
        densities[LATELY] *= HANDICAP;
        double mean = Arrays.stream(densities).average().orElseThrow();
        if (mean == 0) {
            return;
        }
        double total = 0;
        for (int i = 0; i < beliefs.length; i++) {
            total += beliefs[i] *= densities[i] + DOUBT * mean;
        }
        double lately = beliefs[LATELY] / total;
        double newcomers = GO_BACK * lately + MOVE_ON * (1 - lately);
        for (int era = 0; era < LATELY; era++) {
            beliefs[era] = (1 - 2 * MOVE_ON) * beliefs[era] / total + newcomers / LATELY;
        }
        beliefs[LATELY] = (1 - GO_BACK) * lately + MOVE_ON * (1 - lately);
    }

    /** The vote, with each class raised or lowered as far as its rows nearby are of the likely eras. */
    double[] inEra(double[] vote, Neighbourhood near) {
        int[][] counts = near.pastCounts(vote.length);
        double[] weighted = new double[vote.length];
        double[] plain = new double[vote.length];
        for (int era = 0; era < LATELY; era++) {
            for (int c = 0; c < vote.length; c++) {
                weighted[c] += counts[era][c] * beliefs[era];
                plain[c] += counts[era][c];
            }
        }
        double meanWeight = Arrays.stream(weighted).sum() / Arrays.stream(plain).sum();
        double[] corrected = new double[vote.length];
        for (int c = 0; c < vote.length; c++) {
            double factor = (weighted[c] / meanWeight + SOME_COUNT) / (plain[c] + SOME_COUNT);
            corrected[c] = (vote[c] + SOME_VOTE / vote.length) * factor;
        }
        return meanWeight > 0 ? Votes.shares(corrected, vote.length) : vote;
    }
}
