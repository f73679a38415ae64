package moa.scl.stack;

import java.util.Arrays;

/**
 * The last label and its moving averages. For classes, also what has followed that label, and how
 * often a run of that length has gone on.
 */
final class RecentLabels implements Expert {
    private static final long serialVersionUID = 1L;

    static final int LONGEST_RUN = 64;

    /** What the counts keep of themselves each time they are added to. */
    private static final double KEEP = 0.998;

    private final boolean numeric;
    private double[][] followers = new double[0][];

    /** For each length, the runs that ended and those that went on. */
    private final double[][] runs = new double[LONGEST_RUN + 1][2];

    RecentLabels(Inputs inputs) {
        numeric = inputs.numeric;
    }

    @Override
    public int votes() {
        return Recent.LABEL_RATES.length + (numeric ? 0 : 2);
    }

    @Override
    public boolean needsHistory() {
        return true;
    }

    @Override
    public void vote(Query query, int first) {
        int at = first;
        for (double[] average : query.recent.averages) {
            query.votes[at++] = Arrays.copyOf(average, query.outputs);
        }
        if (!numeric) {
            int last = (int) query.recent.latest[0];
            boolean known = last < followers.length && followers[last] != null;
            query.votes[at++] = shares(known ? followers[last] : new double[0], query.outputs);
            double[] goesOn = shares(runs[query.recent.run], 2);
            query.votes[at] = new double[query.outputs];
            Arrays.fill(query.votes[at], goesOn[0] / Math.max(1, query.outputs - 1));
            query.votes[at][last] = goesOn[1];
        }
    }

    private static double[] shares(double[] counts, int length) {
        double[] shares = Arrays.copyOf(counts, length);
        double total = Arrays.stream(shares).sum() + 1;
        Arrays.setAll(shares, c -> (shares[c] + 1.0 / length) / total);
        return shares;
    }

    @Override
    public void learn(Query query, int first) {
        if (numeric || !query.hasHistory()) {
            return;
        }
        int last = (int) query.recent.latest[0];
        followers = followers.length < query.outputs ? Arrays.copyOf(followers, query.outputs) : followers;
        followers[last] = Arrays.copyOf(followers[last] == null ? new double[0] : followers[last], query.outputs);
        count(followers[last], (int) query.label);
        count(runs[query.recent.run], query.label == last ? 1 : 0);
    }

    private static void count(double[] counts, int outcome) {
        Arrays.setAll(counts, c -> KEEP * counts[c]);
        counts[outcome]++;
    }
}
