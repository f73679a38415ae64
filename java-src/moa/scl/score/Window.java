package moa.scl.score;

import java.io.Serializable;

/** The latest predictions. They are counted anew on request, so rounding never builds up. */
final class Window implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int[] labels;
    private final int[] predictions;
    private final double[] weights;
    private long added;

    Window(int size) {
        labels = new int[size];
        predictions = new int[size];
        weights = new double[size];
    }

    void add(int label, int prediction, double weight) {
        int slot = (int) (added++ % labels.length);
        labels[slot] = label;
        predictions[slot] = prediction;
        weights[slot] = weight;
    }

    /** The agreement over the last {@code rows} predictions, or as many as the window holds. */
    Agreement latest(long rows) {
        Agreement agreement = new Agreement();
        int slot = (int) (added % labels.length);
        for (long left = Math.min(Math.min(rows, added), labels.length); left > 0; left--) {
            slot = (slot == 0 ? labels.length : slot) - 1;
            agreement.add(labels[slot], predictions[slot], weights[slot]);
        }
        return agreement;
    }
}
