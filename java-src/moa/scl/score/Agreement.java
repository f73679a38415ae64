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

    /** From the stored form of a {@link Confusion}, which may be null. */
    public static Agreement of(double[][] cells) {
        Agreement agreement = new Agreement();
        for (double[] cell : cells == null ? new double[0][] : cells) {
            agreement.add((int) cell[0], (int) cell[1], cell[2]);
        }
        return agreement;
    }

    void add(int label, int prediction, double weight) {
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

    /** Cohen's kappa. */
    public double kappa() {
        double chance = 0;
        for (int c = 0; c < actual.length; c++) {
            chance += actual[c] / total * (predicted[c] / total);
        }
        return gainOver(chance);
    }

    /** The share of a baseline's errors that are avoided; NaN unless there are two classes. */
    double gainOver(double baselineAccuracy) {
        double largest = 0;
        for (double weight : actual) {
            largest = Math.max(largest, weight);
        }
        if (largest >= total * (1 - NEGLIGIBLE) || baselineAccuracy >= 1) {
            return Double.NaN;
        }
        return (accuracy() - baselineAccuracy) / (1 - baselineAccuracy);
    }
}
