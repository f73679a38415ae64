package moa.scl.score;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** All that the loop knows of the kind of target. One object follows one run's predictions. */
public interface Scoring extends Serializable {
    double predictionOf(double[] vote);

    boolean abstains(double prediction);

    /** An empty tally, for held-out rows. */
    Tally newTally();

    void startSegment();

    /** Counts one test-then-train prediction. */
    void add(double label, double prediction, double weight);

    /** A label has reached the learner, and so may be known to the baselines. */
    void reveal(double label, double weight);

    /** The current segment's counts, by name. */
    Map<String, double[][]> segmentCounts();

    List<String> curveNames();

    /** The current value of each curve, NaN where it is undefined. */
    double[] curvePoint();
}
