package moa.scl.space;

import java.io.Serializable;

/** The latest so many rows, kept by column, which lets distances be vectorised. */
public final class Points implements Serializable {
    private static final long serialVersionUID = 1L;

    final double[][] columns;

    /** Whether a column has ever had a value that is not finite. */
    final boolean[] gaps;

    private final int[] labels;
    private long added;

    public Points(int features, int capacity) {
        labels = new int[capacity];
        columns = new double[features][capacity];
        gaps = new boolean[features];
    }

    public void add(double[] x, int label) {
        int slot = (int) (added++ % labels.length);
        labels[slot] = label;
        for (int j = 0; j < x.length; j++) {
            columns[j][slot] = x[j];
            gaps[j] |= !Double.isFinite(x[j]);
        }
    }

    public int size() {
        return (int) Math.min(added, labels.length);
    }

    public int label(int slot) {
        return labels[slot];
    }
}
