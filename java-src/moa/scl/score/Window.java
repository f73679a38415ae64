package moa.scl.score;

import java.io.Serializable;

/** The latest predictions. They are counted anew on request, so rounding never builds up. */
final class Window implements Serializable {
    private static final long serialVersionUID = 1L;

    interface Counter {
        void add(double label, double prediction, double weight);
    }

    private final double[] labels;
    private final double[] predictions;
    private final double[] weights;
    private long added;

    Window(int size) {
        labels = new double[size];
        predictions = new double[size];
        weights = new double[size];
    }

    int size() {
        return labels.length;
    }

    void add(double label, double prediction, double weight) {
        int slot = (int) (added++ % labels.length);
        labels[slot] = label;
        predictions[slot] = prediction;
        weights[slot] = weight;
    }

    /** Hands over the last {@code rows} predictions, or as many as the window holds, newest first. */
    void replay(long rows, Counter counter) {
        int slot = (int) (added % labels.length);
        for (long left = Math.min(Math.min(rows, added), labels.length); left > 0; left--) {
            slot = (slot == 0 ? labels.length : slot) - 1;
            counter.add(labels[slot], predictions[slot], weights[slot]);
        }
    }
}
