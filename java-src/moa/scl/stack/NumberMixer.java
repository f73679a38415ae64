package moa.scl.stack;

import java.util.Arrays;
import java.util.Objects;

/** The votes' mean, corrected by a linear regression on their gaps from it, and on their latest errors. */
final class NumberMixer extends Mixer {
    private static final long serialVersionUID = 1L;

    private static final double FIRST_VARIANCE = 0.02;
    private static final double DRIFT = 1e-7;

    /** The errors' variance is a mean over about so many rows. */
    private static final int MEMORY = 100;

    /** An error beyond so many deviations pulls no harder than one at that distance (Huber). */
    private static final double OUTLYING = 3;

    private final Kalman filter;
    private double variance;

    NumberMixer(int[] used, boolean withHistory) {
        super(used);
        filter = new Kalman(used.length * (withHistory ? 1 + Recent.ERROR_RATES.length : 1), FIRST_VARIANCE, DRIFT);
    }

    /** NaN if there is no vote. */
    private double mean(Query query) {
        return Arrays.stream(used)
                .mapToObj(v -> query.votes[v])
                .filter(Objects::nonNull)
                .mapToDouble(vote -> vote[0])
                .average()
                .orElse(Double.NaN);
    }

    private double[] inputs(Query query, double mean) {
        double[] inputs = new double[filter.weights.length];
        for (int i = 0; i < inputs.length; i++) {
            int v = used[i % used.length];
            if (query.votes[v] != null) {
                inputs[i] = i < used.length ? query.votes[v][0] - mean : query.recent.errors[i / used.length - 1][v];
            }
        }
        return inputs;
    }

    @Override
    double[] mix(Query query) {
        double mean = mean(query);
        return new double[] {mean + Vectors.dot(filter.weights, inputs(query, mean))};
    }

    /** A vote's part is its weight in the answer. */
    @Override
    double[] learn(Query query) {
        double mean = mean(query);
        double[] inputs = inputs(query, mean);
        double error = query.label - mean - Vectors.dot(filter.weights, inputs);
        if (Double.isFinite(error * error)) {
            variance += (error * error - variance) / Math.min(++lessons, MEMORY);
            double excess = Math.max(1, Math.abs(error) / (OUTLYING * Math.sqrt(variance)));
            double precision = query.weight / variance / excess;
            filter.step(inputs, error * precision, precision);
        }
        double[] parts = new double[query.votes.length];
        double rest = (1 - Arrays.stream(filter.weights, 0, used.length).sum()) / used.length;
        for (int i = 0; i < used.length; i++) {
            parts[used[i]] = filter.weights[i] + rest;
        }
        return parts;
    }
}
