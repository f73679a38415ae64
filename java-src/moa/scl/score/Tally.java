package moa.scl.score;

import java.io.Serializable;

/** Counts from which scores can be computed later. */
public interface Tally extends Serializable {
    void add(double label, double prediction, double weight);

    /** The counts as a result stores them. */
    double[][] stored();
}
