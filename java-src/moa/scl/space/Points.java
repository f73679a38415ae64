package moa.scl.space;

import java.io.Serializable;

/** The latest so many rows, kept by column, which lets distances be vectorised. */
public final class Points implements Serializable {
    private static final long serialVersionUID = 1L;

    final double[][] columns;

    /** Whether a column may have a value that is not finite. */
    final boolean[] gaps;

    private final int[] labels;
    private long added;

    public Points(int features, int capacity) {
        labels = new int[capacity];
        columns = new double[features][capacity];
        gaps = new boolean[features];
    }

    public void add(double[] x, int label) {
        set((int) (added++ % labels.length), x, label);
    }

    /** Puts a row in this slot, and moves the later ones up. There must be room. */
    public void insert(int slot, double[] x, int label) {
        move(slot, slot + 1);
        added++;
        set(slot, x, label);
    }

    /** Moves the later rows down. Only for points that {@link #add} has not taken beyond their capacity. */
    public void remove(int slot) {
        move(slot + 1, slot);
        added--;
    }

    private void move(int from, int to) {
        System.arraycopy(labels, from, labels, to, size() - from);
        for (double[] column : columns) {
            System.arraycopy(column, from, column, to, size() - from);
        }
    }

    private void set(int slot, double[] x, int label) {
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
