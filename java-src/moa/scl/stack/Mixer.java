package moa.scl.stack;

import java.io.Serializable;

/** Learns how to combine some of the votes. */
abstract class Mixer implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The indices of its votes. */
    final int[] used;

    /** The rows that it has learned. */
    long lessons;

    Mixer(int[] used) {
        this.used = used;
    }

    abstract double[] mix(Query query);

    /** @return for each of all the votes, how much it added to the answer that was given */
    abstract double[] learn(Query query);
}
