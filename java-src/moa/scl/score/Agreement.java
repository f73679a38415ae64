package moa.scl.score;

import java.io.Serializable;
import java.util.Arrays;

/** The margins and the diagonal of a confusion matrix: enough for kappa and accuracy. */
public final class Agreement implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A share of the weight that fading has left too small to compute with. */
    private static final double NEGLIGIBLE = 1e-10;

    private double[] actual = {};
    private double[] predicted = {};
    private double correct;
    private double total;

    public void add(int label, int prediction, double weight) {
        int classes = Math.max(label, prediction) + 1;
        if (classes > actual.length) {
            actual = Arrays.copyOf(actual, classes);
            predicted = Arrays.copyOf(predicted, classes);
        }
        actual[label] += weight;
        if (prediction != Confusion.ABSTAINED) {
            predicted[prediction] += weight;
        }
        if (prediction == label) {
            correct += weight;
        }
        total += weight;
    }

    void fade(double factor) {
        for (int c = 0; c < actual.length; c++) {
            actual[c] *= factor;
            predicted[c] *= factor;
        }
        correct *= factor;
        total *= factor;
    }

    double weightOf(int label) {
        return actual[label];
    }

    public double accuracy() {
        return correct / total;
    }

    /** Cohen's kappa, or NaN unless the labels are of at least two classes. */
    public double kappa() {
        double chance = 0;
        double largest = 0;
        for (int c = 0; c < actual.length; c++) {
            chance += actual[c] / total * (predicted[c] / total);
            largest = Math.max(largest, actual[c]);
        }
        if (largest >= total * (1 - NEGLIGIBLE)) {
            return Double.NaN;
        }
        return (accuracy() - chance) / (1 - chance);
    }
}
