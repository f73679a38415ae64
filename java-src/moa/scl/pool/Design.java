package moa.scl.pool;

import java.io.Serializable;
import moa.classifiers.Classifier;
import moa.classifiers.core.driftdetection.ChangeDetector;
import moa.clusterers.Clusterer;

/** The parts and settings of a {@link Duet}. The parts are untrained, and only ever copied. */
public final class Design implements Serializable {
    private static final long serialVersionUID = 1L;

    public enum Recognition {
        LIKELIHOOD,
        EQUIVALENCE,
        SIMILARITY
    }

    public Classifier fast;
    public Classifier slow;
    public ChangeDetector detector;
    public Recognition recognition = Recognition.LIKELIHOOD;
    public double equivalence;
    public Clusterer clusterer;

    /** The most concepts that are stored. */
    public int budget;

    /** The rows that count as the present: those that wait to be filed, and the shortest trial. */
    public int window;

    /** Whether it matters where rows lie: for the fast learner's say, and for new concepts. */
    public boolean territory;

    /** Leaves the slow vote uncorrected when the rows go back to where an earlier era's lay. */
    public boolean noEras;

    /** Looks for an earlier era only at every few rows, until one of them raises a doubt. */
    public boolean thrifty;

    /** The weight of a row that the fast learner got right and the slow one wrong. */
    public double emphasis = 1;

    public boolean headStart = true;
}
