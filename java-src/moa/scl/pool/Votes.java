package moa.scl.pool;

import moa.scl.score.ClassificationScoring;

/** Sums on votes that are shares of 1, or all 0 for an abstention. */
public final class Votes {
    /** The share of doubt added to every vote, so that one label cannot rule a model out. */
    private static final double DOUBT = 0.05;

    private Votes() {}

    /** Votes that are no weights, being negative or infinite, give all to the winner. */
    public static double[] shares(double[] vote, int classes) {
        double[] shares = new double[classes];
        int winner = vote == null ? -1 : ClassificationScoring.winner(vote);
        if (winner < 0 || winner >= classes) {
            return shares;
        }
        double sum = 0;
        for (int c = 0; c < Math.min(classes, vote.length); c++) {
            sum += vote[c] < 0 ? Double.NaN : vote[c];
        }
        for (int c = 0; c < Math.min(classes, vote.length); c++) {
            shares[c] = Double.isFinite(sum) ? vote[c] / sum : c == winner ? 1 : 0;
        }
        return shares;
    }

    static int winner(double[] vote) {
        return ClassificationScoring.winner(vote);
    }

    static double likelihood(double[] vote, int label) {
        double chance = 1.0 / vote.length;
        return winner(vote) < 0 ? chance : (1 - DOUBT) * vote[label] + DOUBT * chance;
    }

    static void add(double[] sum, double weight, double[] vote) {
        for (int c = 0; c < sum.length; c++) {
            sum[c] += weight * vote[c];
        }
    }

    static double[] meanOfShares(double[][] votes, double[] weights, int classes) {
        double[] sum = new double[classes];
        for (int i = 0; i < votes.length; i++) {
            add(sum, weights[i], votes[i]);
        }
        return shares(sum, classes);
    }

    /** For votes on a numeric target, which are one number, or NaN for an abstention. */
    static double[] meanOfNumbers(double[][] votes, double[] weights) {
        double sum = 0;
        double total = 0;
        for (int i = 0; i < votes.length; i++) {
            if (!Double.isNaN(votes[i][0])) {
                sum += weights[i] * votes[i][0];
                total += weights[i];
            }
        }
        return new double[] {sum / total};
    }

    /** The first with this share and the second with the rest; an abstainer gets none. */
    static double[] mix(double[] one, double share, double[] other) {
        if (winner(one) < 0 || winner(other) < 0) {
            return winner(one) < 0 ? other : one;
        }
        double[] mixed = new double[one.length];
        add(mixed, share, one);
        add(mixed, 1 - share, other);
        return mixed;
    }
}
