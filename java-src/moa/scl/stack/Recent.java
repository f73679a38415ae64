package moa.scl.stack;

import java.io.Serializable;
import java.util.Arrays;

/** The history of a series: its latest rows, and the labels that have arrived. */
final class Recent implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The rates of the labels' moving averages. The first is the last label itself. */
    static final double[] LABEL_RATES = {1, 0.3, 0.05, 0.002};

    /** Likewise for the features, and for the errors of each vote on a number. */
    static final double[] FEATURE_RATES = {1, 0.1, 0.01};

    static final double[] ERROR_RATES = {1, 0.1};

    /** How far back the last number is compared with earlier ones. */
    static final int[] STEPS = {1, 2, 4, 8, 16};

    /** What the labels so far say. Once made, it does not change. */
    static final class Labels implements Serializable {
        private static final long serialVersionUID = 1L;

        /** For each rate, a vote. */
        final double[][] averages = new double[LABEL_RATES.length][];

        /** For each rate, a number for each vote. */
        final double[][] errors = new double[ERROR_RATES.length][];

        /** The last label first. */
        double[] latest;

        /** How many times in a row the last label has been repeated. */
        int run;

        /** The features of the last label's row. */
        float[] inputs;
    }

    /** Null until a label has arrived. */
    Labels labels;

    /** For each rate, the features' moving average; null before the first row. */
    float[][] features;

    /** The number of the latest row. */
    long passed = -1;

    /** And of the latest one whose label has arrived. */
    long labelled = -1;

    private long rowCount;
    private long labelCount;

    /** Labels that overtake an earlier row leave it no history. */
    long ageOf(long number) {
        return labels == null || number <= labelled ? Query.NO_HISTORY : number - labelled;
    }

    /** Takes the next row of the series. */
    void pass(Query query, int width) {
        features = features == null ? new float[FEATURE_RATES.length][width] : features;
        passed = query.number;
        rowCount++;
        System.arraycopy(query.inputs, 0, features[0], 0, width);
        for (int r = 1; r < features.length; r++) {
            float rate = (float) Math.max(FEATURE_RATES[r], 1.0 / rowCount);
            for (int j = 0; j < width; j++) {
                features[r][j] += rate * (query.inputs[j] - features[r][j]);
            }
        }
    }

    /** Takes the label of a row that has passed. */
    void learn(Query query, boolean numeric) {
        if (labels != null && query.number <= labelled) {
            return;
        }
        labelled = query.number;
        labelCount++;
        Labels next = new Labels();
        for (int r = 0; r < LABEL_RATES.length; r++) {
            double rate = Math.max(LABEL_RATES[r], 1.0 / labelCount);
            double[] average = Arrays.copyOf(labels == null ? new double[0] : labels.averages[r], query.outputs);
            Arrays.setAll(average, c -> (1 - rate) * average[c]);
            average[numeric ? 0 : (int) query.label] += rate * (numeric ? query.label : 1);
            next.averages[r] = average;
        }
        for (int r = 0; numeric && r < ERROR_RATES.length; r++) {
            double[] errors = labels == null ? new double[query.votes.length] : labels.errors[r].clone();
            next.errors[r] = errors;
            for (int v = 0; v < errors.length; v++) {
                double error = query.votes[v] == null ? 0 : query.label - query.votes[v][0];
                errors[v] += ERROR_RATES[r] * (error - errors[v]);
            }
        }
        next.latest = new double[numeric ? STEPS[STEPS.length - 1] + 1 : 1];
        Arrays.setAll(next.latest, i -> i == 0 || labels == null ? query.label : labels.latest[i - 1]);
        boolean repeated = labels != null && labels.latest[0] == query.label;
        next.run = repeated ? Math.min(labels.run + 1, RecentLabels.LONGEST_RUN) : 0;
        next.inputs = query.inputs;
        labels = next;
    }
}
