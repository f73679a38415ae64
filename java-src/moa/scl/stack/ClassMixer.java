package moa.scl.stack;

import java.util.Arrays;

/**
 * A softmax regression on each vote's shares and their logs. All classes have the same weights, so a
 * new class needs nothing. Weights cannot move as fast as a concept returns, so Bayes' rule also
 * chooses between the regression and the slow expert alone.
 */
final class ClassMixer extends Mixer {
    private static final long serialVersionUID = 1L;

    /** Added to a share before its log is taken. */
    private static final double FLOOR = 0.02;

    private static final double FIRST_VARIANCE = 0.1;
    private static final double DRIFT = 1e-6;

    /** A surprise is taken to be no less likely than this, when the curvature is estimated. */
    private static final double LEAST_LIKELY = 0.3;

    /** The chance, at each row, that the slow expert has become the better of the two, and that it has ceased to be. */
    private static final double TO_SLOW = 1e-4;

    private static final double FROM_SLOW = 0.01;

    /** The share of an answer that is spread over all classes, so that none is ruled out. */
    private static final double DOUBT = 1e-4;

    private static final double SLOW_DOUBT = 0.05;

    private final Kalman filter;

    /** The index of the slow expert's vote, or -1. */
    private final int slow;

    private double slowBelief;

    ClassMixer(int[] used, int slow) {
        super(used);
        this.slow = slow;
        filter = new Kalman(2 * used.length, FIRST_VARIANCE, DRIFT);
        for (int i = 0; i < used.length; i++) {
            filter.weights[2 * i] = 1.0 / used.length;
        }
    }

    /** For each input, a number for each class. */
    private double[] input(Query query, int index) {
        if (query.evidence == null) {
            query.evidence = new double[2 * query.votes.length][];
            for (int v = 0; v < query.votes.length; v++) {
                double[] vote = query.votes[v] == null ? new double[0] : query.votes[v];
                double[] logs = query.evidence[2 * v] = new double[vote.length];
                Arrays.setAll(logs, c -> vote[c] == 0 ? 0 : Math.log(1 + vote[c] / FLOOR));
                query.evidence[2 * v + 1] = Vectors.times(vote.clone(), 2);
            }
        }
        return query.evidence[2 * used[index / 2] + index % 2];
    }

    private double[] regression(Query query) {
        double[] logits = new double[query.outputs];
        for (int i = 0; i < filter.weights.length; i++) {
            Vectors.add(logits, filter.weights[i], input(query, i));
        }
        return Vectors.softmax(logits);
    }

    /** A vote with some doubt; all doubt where there is none. */
    static double[] doubted(double[] vote, double doubt, int classes) {
        double[] shares = vote == null ? new double[classes] : Vectors.times(Arrays.copyOf(vote, classes), 1 - doubt);
        double rest = (1 - Arrays.stream(shares).sum()) / classes;
        Arrays.setAll(shares, c -> shares[c] + rest);
        return shares;
    }

    static double[] ofSlow(Query query, int slow) {
        return doubted(query.votes[slow], SLOW_DOUBT, query.outputs);
    }

    @Override
    double[] mix(Query query) {
        double[] mixed = doubted(regression(query), DOUBT, query.outputs);
        return slow < 0 ? mixed : Vectors.add(Vectors.times(mixed, 1 - slowBelief), slowBelief, ofSlow(query, slow));
    }

    /** The update treats the label as one class against the rest, which makes it of rank one. */
    @Override
    double[] learn(Query query) {
        lessons++;
        int label = (int) query.label;
        double[] shares = regression(query);
        double[] parts = parts(query, shares);
        if (slow >= 0) {
            double slowOdds = slowBelief * ofSlow(query, slow)[label];
            slowBelief = slowOdds / (slowOdds + (1 - slowBelief) * (shares[label] + SLOW_DOUBT / shares.length));
            slowBelief += TO_SLOW * (1 - slowBelief) - FROM_SLOW * slowBelief;
        }
        double right = shares[label];
        shares[label] = 0;
        double wrong = Arrays.stream(shares).sum();
        if (wrong > 1e-9) {
            Vectors.times(shares, -1 / wrong)[label] = 1;
            double[] inputs = new double[filter.weights.length];
            Arrays.setAll(inputs, i -> Vectors.dot(input(query, i), shares));
            filter.step(inputs, query.weight * wrong, query.weight * wrong * Math.max(right, LEAST_LIKELY));
        }
        return parts;
    }

    /** Each vote's part in the lead of the likeliest class over the next. */
    private double[] parts(Query query, double[] shares) {
        int best = 0;
        int next = shares.length - 1;
        for (int c = 0; c < shares.length; c++) {
            next = shares[c] > shares[best] ? best : c != best && (next == best || shares[c] > shares[next]) ? c : next;
            best = shares[c] > shares[best] ? c : best;
        }
        double[] parts = new double[query.votes.length];
        for (int i = 0; i < filter.weights.length; i++) {
            double[] input = input(query, i);
            double lead = (best < input.length ? input[best] : 0) - (next < input.length ? input[next] : 0);
            parts[used[i / 2]] += filter.weights[i] * lead;
        }
        double whole = Arrays.stream(parts).sum();
        if (slow >= 0) {
            Vectors.times(parts, 1 - slowBelief)[slow] += slowBelief * whole;
        }
        return parts;
    }
}
