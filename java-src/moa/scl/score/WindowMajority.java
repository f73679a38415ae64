package moa.scl.score;

import java.util.ArrayList;
import java.util.List;

/**
 * The baseline of the Kappa M in MOA's tables: the most frequent label in a sliding window that
 * ends with the very row to be predicted. So it is no baseline that a learner could be held to.
 */
final class WindowMajority {
    private WindowMajority() {}

    /** On the last {@code rows} labels, for which it needs the window before them too. */
    static double accuracy(Window latest, int window, int rows) {
        List<double[]> newestFirst = new ArrayList<>();
        latest.replay((long) rows + window, (label, prediction, weight) -> newestFirst.add(new double[] {label, weight}));
        double[] weights = new double[1 + newestFirst.stream().mapToInt(row -> (int) row[0]).max().orElse(0)];
        Agreement agreement = new Agreement();
        for (int age = newestFirst.size() - 1; age >= 0; age--) {
            if (age + window < newestFirst.size()) {
                double[] leaving = newestFirst.get(age + window);
                weights[(int) leaving[0]] -= leaving[1];
            }
            double[] row = newestFirst.get(age);
            weights[(int) row[0]] += row[1];
            if (age < rows) {
                agreement.add((int) row[0], ClassificationScoring.winner(weights), row[1]);
            }
        }
        return agreement.accuracy();
    }
}
