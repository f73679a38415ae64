package moa.scl.learner;

import java.io.Serializable;

/** Something that a learner noticed or decided. Its fields are keys of the stored result. */
public final class Event implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The row that caused it, counted from 0. */
    public final long row;

    public final String kind;

    /** The learner's own number for the concept that it is about, or null. */
    public final Integer concept;

    /** The concept that was left, or merged into the first; or null. */
    public final Integer other;

    Event(long row, String kind, Integer concept, Integer other) {
        this.row = row;
        this.kind = kind;
        this.concept = concept;
        this.other = other;
    }

    public Event at(long position) {
        return new Event(position, kind, concept, other);
    }
}
