package moa.scl.stack;

import java.io.Serializable;

/** The running mean and deviation of a column, which one wild value does not spoil. */
final class Scale implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MEMORY = 20_000;

    /** After so many values, one counts as no more than {@link #WILD} deviations from the mean. */
    private static final int SETTLED = 10;

    private static final double WILD = 10;

    /** In deviations. */
    private static final double LIMIT = 5;

    private int count;
    private double mean;
    private double variance;
    private double inverse;

    void add(double value) {
        count = Math.min(count + 1, MEMORY);
        double gap = value - mean;
        if (count > SETTLED && Math.abs(gap) * inverse > WILD) {
            gap = Math.copySign(WILD / inverse, gap);
        }
        mean += gap / count;
        variance += (gap * gap * (count - 1) / count - variance) / count;
        inverse = variance > 1e-60 ? 1 / Math.sqrt(variance) : 0;
    }

    double mean() {
        return mean;
    }

    /** One over the deviation, or 0 for a constant. */
    double inverse() {
        return inverse;
    }

    float standardised(double value) {
        double z = (value - mean) * inverse;
        return (float) (z > LIMIT ? LIMIT : z < -LIMIT ? -LIMIT : z);
    }

    /** As a target, which is not limited. */
    double scaled(double value) {
        return (value - mean) * inverse;
    }

    double unscaled(double z) {
        return mean + z * Math.sqrt(variance);
    }
}
