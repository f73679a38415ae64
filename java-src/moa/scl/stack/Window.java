package moa.scl.stack;

import java.io.Serializable;
import java.util.Arrays;

/** The latest labelled rows, by column. Rows are counted from 0, and a row's slot is reused in turn. */
final class Window implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MOST_CELLS = 1 << 21;
    private static final int FEWEST_ROWS = 512;
    private static final int FIRST_ROWS = 64;

    /** A power of 2. */
    final int capacity;

    final float[][] columns;
    float[] labels = new float[0];
    float[] weights = new float[0];

    /** The rows so far. */
    long count;

    /** It holds fewer rows if they are very wide. */
    Window(int width, int rows) {
        capacity = Math.min(rows, Math.max(FEWEST_ROWS, Integer.highestOneBit(MOST_CELLS / Math.max(1, width))));
        columns = new float[width][0];
    }

    int size() {
        return (int) Math.min(count, capacity);
    }

    int slot(long row) {
        return (int) row & (capacity - 1);
    }

    /** The slot of the row that so many others have followed. */
    int slotAged(int age) {
        return slot(count - 1 - age);
    }

    boolean holds(long row) {
        return row >= count - capacity;
    }

    void add(Query query) {
        int slot = slot(count++);
        if (slot == labels.length) {
            int length = Math.max(FIRST_ROWS, 2 * slot);
            Arrays.setAll(columns, j -> Arrays.copyOf(columns[j], length));
            labels = Arrays.copyOf(labels, length);
            weights = Arrays.copyOf(weights, length);
        }
        for (int j = 0; j < columns.length; j++) {
            columns[j][slot] = query.inputs[j];
        }
        labels[slot] = Inputs.bounded(query.label);
        weights[slot] = (float) query.weight;
    }

    /** Keeps only the rows in these slots, which ascend. No slot may have been reused. */
    void keep(int[] slots) {
        for (int i = 0; i < slots.length; i++) {
            for (float[] column : columns) {
                column[i] = column[slots[i]];
            }
            labels[i] = labels[slots[i]];
            weights[i] = weights[slots[i]];
        }
        count = slots.length;
    }
}
