package moa.scl.source;

import java.io.Serializable;

/** One stay in a concept. A boundary lies between two rows whose segments differ in index. */
public final class Segment implements Serializable {
    private static final long serialVersionUID = 1L;

    public final int index;
    public final int concept;

    public Segment(int index, int concept) {
        this.index = index;
        this.concept = concept;
    }
}
