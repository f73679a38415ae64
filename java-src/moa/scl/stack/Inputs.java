package moa.scl.stack;

import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.Instances;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import moa.scl.source.Layout;

/**
 * The columns that experts read: first the features, then what the recent labels were, and then how
 * each feature differs from the recent rows. An expert reads all of them up to some point.
 */
final class Inputs implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Rows with more features get no differences, which would make them five times as wide. */
    private static final int MOST_COMPARED = 128;

    /** The most places that a one-hot code takes. Further values share them. */
    private static final int MOST_PLACES = 256;

    private static final int MOST_SHARES = 16;
    private static final double HUGE = 1e30;
    private static final float NO_VALUE = -1;

    /** Where the features, the labels and the differences end. */
    final int features;

    final int labels;
    final int all;

    final boolean numeric;
    final boolean[] nominal;
    final Scale[] scales;

    /** Of the labels, if they are numbers. */
    final Scale target = new Scale();

    /** Each feature's first value. It is taken from the others, so that a float is precise enough. */
    private final double[] origins;

    /** Where each column starts in a one-hot code. */
    private final int[] starts;

    private final int shares;

    Inputs(Instances header) {
        numeric = Layout.isNumeric(header);
        features = header.numAttributes() - 1 - Layout.hashed(header);
        shares = numeric ? 0 : Math.min(header.numClasses(), MOST_SHARES);
        List<Integer> values = new ArrayList<>(); // for each column; 0 if it is no nominal one
        for (int j = 0; j < features; j++) {
            Attribute feature = header.attribute(j < header.classIndex() ? j : j + 1);
            values.add(feature.isNominal() ? Math.max(1, feature.numValues()) : 0);
        }
        values.add(numeric ? 0 : header.numClasses());
        for (int i = 0; i < (numeric ? Recent.STEPS.length : shares + 1); i++) {
            values.add(0);
        }
        labels = values.size();
        values.addAll(List.of(0, 0));
        for (int j = 0; features <= MOST_COMPARED && j < features; j++) {
            values.addAll(values.get(j) > 0 ? List.of(0, 0) : List.of(0, 0, 0, 0));
        }
        all = values.size();
        nominal = new boolean[all];
        scales = new Scale[all];
        starts = new int[all + 1];
        for (int j = 0; j < all; j++) {
            nominal[j] = values.get(j) > 0;
            scales[j] = new Scale();
            starts[j + 1] = starts[j] + (nominal[j] ? Math.min(values.get(j) + 4, MOST_PLACES) : 1);
        }
        origins = new double[features];
        Arrays.fill(origins, Double.NaN);
    }

    /** A missing number is replaced by the mean, and so is a missing history. */
    float[] of(Query query, Recent recent) {
        float[] row = new float[all];
        for (int j = 0; j < all; j++) {
            double value = j >= features ? Double.NaN : query.features[j] - (nominal[j] ? 0 : origins[j]);
            row[j] = Double.isFinite(value) ? bounded(value) : nominal[j] ? NO_VALUE : (float) scales[j].mean();
        }
        if (query.hasHistory()) {
            addHistory(row, query, recent.features);
        }
        return row;
    }

    static float bounded(double value) {
        return (float) Math.max(-HUGE, Math.min(HUGE, value));
    }

    private void addHistory(float[] row, Query query, float[][] averages) {
        Recent.Labels recent = query.recent;
        int at = features;
        row[at++] = bounded(recent.latest[0]);
        if (numeric) {
            for (int step : Recent.STEPS) {
                row[at++] = bounded(recent.latest[0] - recent.latest[step]);
            }
        } else {
            Arrays.fill(row, at, at + shares, 0);
            for (int c = 0; c < recent.averages[2].length; c++) {
                row[at + c % shares] += (float) recent.averages[2][c];
            }
            at += shares;
            row[at++] = (float) Math.log1p(recent.run);
        }
        row[at++] = bounded(recent.averages[numeric ? 2 : 1][numeric ? 0 : (int) recent.latest[0]]);
        row[at++] = (float) Math.log(query.age);
        for (int j = 0; at < all; j++) {
            row[at++] = difference(j, row, recent.inputs);
            for (int r = 0; r < (nominal[j] ? 1 : averages.length); r++) {
                row[at++] = difference(j, row, averages[r]);
            }
        }
    }

    private float difference(int feature, float[] row, float[] other) {
        return nominal[feature] ? (row[feature] == other[feature] ? 0 : 1) : row[feature] - other[feature];
    }

    /** Called before a row that is to be learned is first read. */
    void meet(double[] values) {
        for (int j = 0; j < features; j++) {
            origins[j] = Double.isNaN(origins[j]) && Double.isFinite(values[j]) ? values[j] : origins[j];
        }
    }

    void learn(Query query) {
        for (int j = 0; j < (query.hasHistory() ? all : features); j++) {
            if (!nominal[j] && (j >= features || Double.isFinite(query.features[j]))) {
                scales[j].add(query.inputs[j]);
            }
        }
        if (numeric) {
            target.add(query.label);
        }
    }

    /** The length of the one-hot code of so many columns. */
    int places(int columns) {
        return starts[columns];
    }

    /** The one place in that code which a value sets. */
    int place(int column, float value) {
        return starts[column] + (nominal[column] ? ((int) value + 1) % (starts[column + 1] - starts[column]) : 0);
    }

    /** What it sets that place to. */
    float level(int column, float value) {
        return nominal[column] ? 1 : scales[column].standardised(value);
    }
}
