package moa.scl.pool;

import java.io.Serializable;
import java.util.Arrays;

/** The error that a regressor has stayed within on four in five of its latest rows. */
final class Tolerance implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final double SHARE = 0.8;
    private static final int ROWS = 250;
    private static final int RENEWAL_ROWS = 10;

    private final double[] errors = new double[ROWS];
    private long added;
    private double value = Double.POSITIVE_INFINITY;

    void add(double error) {
        if (Double.isNaN(error)) {
            return;
        }
        errors[(int) (added++ % ROWS)] = error;
        if (added % RENEWAL_ROWS == 0) {
            double[] sorted = Arrays.copyOf(errors, (int) Math.min(added, ROWS));
            Arrays.sort(sorted);
            value = sorted[(int) (SHARE * sorted.length)];
        }
    }

    /** Infinite until there are some errors. */
    double value() {
        return value;
    }
}
