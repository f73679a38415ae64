package moa.scl.score;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import moa.scl.source.Layout;

/** All that the loop knows of the kind of target. One object follows one run's predictions. */
public interface Scoring extends Serializable {
    static Scoring of(InstancesHeader header, int window, double fadingFactor) {
        return Layout.isNumeric(header)
                ? new RegressionScoring(window, fadingFactor)
                : new ClassificationScoring(window, fadingFactor);
    }

    /** What the vote is scored as, even if it is an abstention. */
    double predictionOf(double[] vote);

    boolean abstains(double[] vote);

    /** An empty tally, for held-out rows. */
    Tally newTally();

    void startSegment();

    /** Counts one test-then-train prediction. */
    void add(double label, double prediction, double weight);

    /** A label has reached the learner, and so may be known to the baselines. */
    void reveal(double label, double weight);

    /** The current segment's counts, by name. */
    Map<String, double[][]> segmentCounts();

    /** Those of the rolling window at the latest row, under the names that MOA's tables give them. */
    Map<String, Double> rollingScores();

    List<String> curveNames();

    /** The current value of each curve, NaN where it is undefined. */
    double[] curvePoint();
}
