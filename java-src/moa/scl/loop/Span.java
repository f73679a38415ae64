package moa.scl.loop;

import java.io.Serializable;

/** A length in rows or in time. The other of the two is 0. */
public final class Span implements Serializable {
    private static final long serialVersionUID = 1L;

    final String text;
    final long rows;
    final long microseconds;

    Span(String text, long rows, long microseconds) {
        this.text = text;
        this.rows = rows;
        this.microseconds = microseconds;
    }

    /** Whole millionths, so that sums of times are exact. */
    static long microsecondsOf(double time) {
        return Math.round(time * 1e6);
    }
}
