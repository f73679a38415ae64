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

    /** That row's place in a user's data, counted from 0; or null. */
    public final Long fileRow;

    /** Its time, or null. */
    public final Double time;

    Event(long row, String kind, Integer concept, Integer other) {
        this(row, kind, concept, other, null, null);
    }

    private Event(long row, String kind, Integer concept, Integer other, Long fileRow, Double time) {
        this.row = row;
        this.kind = kind;
        this.concept = concept;
        this.other = other;
        this.fileRow = fileRow;
        this.time = time;
    }

    public Event at(long position) {
        return new Event(position, kind, concept, other);
    }

    public Event inFile(long number, Double when) {
        return new Event(row, kind, concept, other, number, when);
    }
}
