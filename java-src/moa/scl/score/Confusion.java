package moa.scl.score;

import java.util.TreeMap;

/** A sparse confusion matrix, stored as rows of label, prediction and weight. */
public final class Confusion implements Tally {
    private static final long serialVersionUID = 1L;

    /** The prediction of a learner that abstains. */
    public static final int ABSTAINED = -1;

    private final TreeMap<Long, double[]> cells = new TreeMap<>();

    @Override
    public void add(double label, double prediction, double weight) {
        long key = (long) label << 32 | (long) (prediction - ABSTAINED);
        double[] cell = cells.get(key);
        if (cell == null) {
            cells.put(key, new double[] {label, prediction, weight});
        } else {
            cell[2] += weight;
        }
    }

    @Override
    public double[][] stored() {
        return cells.values().stream().map(double[]::clone).toArray(double[][]::new);
    }
}
