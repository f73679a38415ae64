package moa.scl.learner;

import java.util.Map;

/** A learner that combines experts. The loop asks it at each point of the curve, and the result keeps the answers. */
public interface Trusting {
    /**
     * Each expert's share of the trust, by name, in the order in which to draw them. The shares sum to
     * 1; the map is empty while there are none. Asking must change nothing.
     */
    Map<String, Double> trust();
}
