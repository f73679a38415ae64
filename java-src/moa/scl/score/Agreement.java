package moa.scl.score;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** The margins and the diagonal of a confusion matrix: enough for every score of labels. */
public final class Agreement implements Sums {
    private static final long serialVersionUID = 1L;

    /** A share of the weight that fading has left too small to compute with. */
    private static final double NEGLIGIBLE = 1e-10;

    private double[] actual = {};
    private double[] predicted = {};

    /** The diagonal. Null in a run that an earlier release began. */
    private double[] hits = {};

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
        grow(Math.max(label, prediction) + 1);
        actual[label] += weight;
        if (prediction != Confusion.ABSTAINED) {
            predicted[prediction] += weight;
        }
        if (prediction == label) {
            correct += weight;
            if (hits != null) {
                hits[label] += weight;
            }
        }
        total += weight;
    }

    private void grow(int classes) {
        if (classes > actual.length) {
            actual = Arrays.copyOf(actual, classes);
            predicted = Arrays.copyOf(predicted, classes);
            hits = hits == null ? null : Arrays.copyOf(hits, classes);
        }
    }

    @Override
    public void absorb(Sums other) {
        Agreement more = (Agreement) other;
        grow(more.actual.length);
        for (int c = 0; c < more.actual.length; c++) {
            actual[c] += more.actual[c];
            predicted[c] += more.predicted[c];
            hits[c] += more.hits[c];
        }
        correct += more.correct;
        total += more.total;
    }

    void fade(double factor) {
        for (int c = 0; c < actual.length; c++) {
            actual[c] *= factor;
            predicted[c] *= factor;
            if (hits != null) {
                hits[c] *= factor;
            }
        }
        correct *= factor;
        total *= factor;
    }

    int classes() {
        return actual.length;
    }

    double weightOf(int label) {
        return label < actual.length ? actual[label] : 0;
    }

    double total() {
        return total;
    }

    @Override
    public void write(Sheet sheet) {
        sheet.put("kappa", kappa());
        sheet.put("accuracy", accuracy());
        if (!sheet.full) {
            return;
        }
        double[] precision = byClass(c -> hits[c] / predicted[c]);
        double[] recall = byClass(c -> hits[c] / actual[c]);
        double[] f1 = byClass(c -> 2 * hits[c] / (actual[c] + predicted[c]));
        sheet.put("balanced_accuracy", mean(recall, recall));
        sheet.put("precision", precision, mean(precision, f1));
        sheet.put("recall", recall, mean(recall, f1));
        sheet.put("f1", f1);
        sheet.put("macro_f1", mean(f1, f1));
        if (sheet.isBaseline()) {
            // It has no probabilities: the rows that it calls positive rank above the others.
            double present = Arrays.stream(actual).filter(weight -> weight > 0).count() > 1 ? 1 : Double.NaN;
            sheet.put("roc_auc", byClass(c -> present * (recall[c] + 1 - (predicted[c] - hits[c]) / (total - actual[c])) / 2));
            sheet.put("pr_auc", byClass(c -> present * ((hits[c] > 0 ? recall[c] * precision[c] : 0) + (1 - recall[c]) * actual[c] / total)));
        }
    }

    private double[] byClass(IntToDoubleFunction score) {
        double[] scores = new double[actual.length];
        Arrays.setAll(scores, score);
        return scores;
    }

    /** Over the classes that have the other score. As in scikit-learn, one without this counts as 0. */
    static double mean(double[] scores, double[] other) {
        double sum = 0;
        int count = 0;
        for (int c = 0; c < scores.length; c++) {
            sum += Double.isNaN(scores[c]) ? 0 : scores[c];
            count += Double.isNaN(other[c]) ? 0 : 1;
        }
        return sum / count;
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
