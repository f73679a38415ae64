package moa.scl.loop;

import java.io.Serializable;
import java.util.Arrays;
import moa.scl.learner.Event;
import moa.scl.source.Row;

/** Where the latest rows of the stream are in the user's data, and their times. */
final class Places implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A learner tells of an event when it trains, which in a batch may be long after the row. */
    private static final int KEPT_FOR_EVENTS = 1 << 16;

    final boolean timed;
    private long[] numbers = new long[1];
    private double[] times = new double[1];
    private long rows;

    /** The first row's. */
    private double start;

    Places(boolean timed) {
        this.timed = timed;
    }

    void add(Row row, boolean forEvents) {
        if (forEvents && rows == numbers.length && rows < KEPT_FOR_EVENTS) {
            numbers = Arrays.copyOf(numbers, 2 * numbers.length);
            times = Arrays.copyOf(times, numbers.length);
        }
        start = rows == 0 ? row.time : start;
        numbers[slot(rows)] = row.number;
        times[slot(rows++)] = row.time;
    }

    private int slot(long position) {
        return (int) position & numbers.length - 1;
    }

    long numberAt(long position) {
        return numbers[slot(position)];
    }

    double timeAt(long position) {
        return times[slot(position)];
    }

    Double start() {
        return timed && rows > 0 && Double.isFinite(start) ? start : null;
    }

    /** The event with its place, if that is known. */
    Event locate(Event event) {
        if (event.row < Math.max(0, rows - numbers.length) || event.row >= rows) {
            return event;
        }
        double time = timeAt(event.row);
        return event.inFile(numberAt(event.row), timed && Double.isFinite(time) ? time : null);
    }
}
