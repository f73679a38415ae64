package moa.scl.stack;

import java.io.Serializable;

/** The least and the greatest label. One that keeps recurring, as 0 does among counts, is taken for a limit. */
final class Bounds implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int RECURRING = 5;

    private double least = Double.POSITIVE_INFINITY;
    private double greatest = Double.NEGATIVE_INFINITY;
    private long timesLeast;
    private long timesGreatest;

    void add(double label) {
        timesLeast = label < least ? 1 : timesLeast + (label == least ? 1 : 0);
        timesGreatest = label > greatest ? 1 : timesGreatest + (label == greatest ? 1 : 0);
        least = Math.min(least, label);
        greatest = Math.max(greatest, label);
    }

    double within(double value) {
        if (timesLeast >= RECURRING && value < least) {
            return least;
        }
        return timesGreatest >= RECURRING && value > greatest ? greatest : value;
    }
}
