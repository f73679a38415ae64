package moa.scl.cluster;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.Serializable;
import moa.scl.Mistake;
import moa.scl.source.Layout;

/**
 * Turns features into points. A missing number becomes the mean so far, and a nominal feature one
 * coordinate for each value that it had at the start.
 */
final class Space implements Serializable {
    private static final long serialVersionUID = 1L;

    /** In standard deviations, as for the networks. */
    private static final double FARTHEST = 10;

    /** After so many, a value counts as no farther out than that, or one wild cell would flatten its column. */
    private static final int FIRST_VALUES = 10;

    /** Beyond this, squared distances could overflow. */
    private static final double LARGEST = 1e100;

    /** Whether numbers are standardised, by the rows so far. */
    final boolean standardises;

    final int width;

    /** For each feature, its number of values; 0 if it is numeric. */
    private final int[] values;

    /** The features from here on are hashed words, which need no scaling. */
    private final int words;

    private final double[] counts;
    private final double[] means;
    private final double[] deviations;

    Space(InstancesHeader header) {
        standardises = Layout.preprocesses(header);
        values = new int[header.numAttributes() - 1];
        words = values.length - Layout.hashed(header);
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            int attribute = i < header.classIndex() ? i : i + 1;
            values[i] = header.attribute(attribute).isNominal() ? header.attribute(attribute).numValues() : 0;
            sum += Math.max(1, values[i]);
        }
        width = sum;
        counts = new double[words];
        means = new double[words];
        deviations = new double[words];
    }

    void learn(double[] features) {
        for (int i = 0; i < words; i++) {
            if (values[i] == 0 && !Double.isNaN(checked(features[i]))) {
                double gap = features[i] - means[i];
                if (counts[i] >= FIRST_VALUES && gap * gap * counts[i] > FARTHEST * FARTHEST * deviations[i] && deviations[i] > 0) {
                    gap = Math.copySign(FARTHEST * Math.sqrt(deviations[i] / counts[i]), gap);
                }
                means[i] += gap / ++counts[i];
                deviations[i] += gap * gap * (1 - 1 / counts[i]);
            }
        }
    }

    /** @param features may be given back, where they are the point */
    double[] pointOf(double[] features) {
        if (!standardises && isPlain(features)) {
            return features;
        }
        double[] point = new double[width];
        for (int i = 0, at = 0; i < values.length; at += Math.max(1, values[i++])) {
            if (values[i] == 0) {
                point[at] = i < words ? coordinate(i, checked(features[i])) : features[i];
            } else if (features[i] < values[i]) {
                point[at + (int) features[i]] = 1;
            }
        }
        return point;
    }

    private boolean isPlain(double[] features) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] != 0 || !(Math.abs(features[i]) <= LARGEST)) {
                return false;
            }
        }
        return features.length == width;
    }

    private double coordinate(int i, double value) {
        if (!standardises) {
            return Double.isNaN(value) ? means[i] : value;
        }
        if (Double.isNaN(value) || deviations[i] == 0) {
            return 0;
        }
        return Math.max(-FARTHEST, Math.min(FARTHEST, (value - means[i]) / Math.sqrt(deviations[i] / counts[i])));
    }

    private static double checked(double value) {
        if (Math.abs(value) > LARGEST) {
            throw new Mistake("A feature is " + value + ", beyond a clusterer's limit of 1e100. Rescale it, or mark it missing.");
        }
        return value;
    }
}
