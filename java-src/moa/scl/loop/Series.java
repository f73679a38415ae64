package moa.scl.loop;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The latest rows of one series: each one's time, and its label once that has arrived. Places count from its first row ever. */
final class Series implements Serializable {
    private static final long serialVersionUID = 1L;

    private long[] times = new long[2];
    private double[] labels = new double[2];

    /**
     * Each row's ticket, which counts the rows that were added before it. That is its place, unless it
     * or a later row came out of order. Null until one has.
     */
    private long[] tickets;

    /** The place of the arrays' first cell, and the one after the latest row. */
    private long first;

    private long end;

    /** Whether two rows have had the same time. */
    private boolean tied;

    /** The label that arrived last. */
    double latest = Double.NaN;

    long end() {
        return end;
    }

    /**
     * Adds a row without its label, after all that are no later.
     *
     * @param rows how many of the latest rows are still needed
     * @param since rows after this time are needed too
     * @return its ticket
     */
    long add(long time, long rows, long since) {
        if (end - first == times.length) {
            long kept = Math.max(first, Math.min(end - rows, after(since) - 1));
            int from = (int) (kept - first);
            int to = from + 2 * (int) (end - kept + 1);
            times = Arrays.copyOfRange(times, from, to);
            labels = Arrays.copyOfRange(labels, from, to);
            tickets = tickets == null ? null : Arrays.copyOfRange(tickets, from, to);
            first = kept;
        }
        tied |= time == latestTime();
        long place = after(time);
        int at = (int) (place - first);
        if (tickets == null && place < end) {
            tickets = LongStream.range(first, first + times.length).toArray();
        }
        if (tickets != null) {
            System.arraycopy(tickets, at, tickets, at + 1, (int) (end - place));
            tickets[at] = end;
        }
        System.arraycopy(times, at, times, at + 1, (int) (end - place));
        System.arraycopy(labels, at, labels, at + 1, (int) (end - place));
        times[at] = time;
        labels[at] = Double.NaN;
        return end++;
    }

    void label(long ticket, double label) {
        latest = label;
        long place = tickets == null ? ticket : end - 1;
        while (tickets != null && place >= first && tickets[(int) (place - first)] != ticket) {
            place--;
        }
        if (place >= first) {
            labels[(int) (place - first)] = label;
        }
    }

    double labelAt(long place) {
        return place < first || place >= end ? Double.NaN : labels[(int) (place - first)];
    }

    /** The label of the latest row at or before a time, if that is less than {@code reach} before it. */
    double labelBy(long time, long reach) {
        long place = after(time) - 1;
        return place >= first && time - times[(int) (place - first)] < reach ? labelAt(place) : Double.NaN;
    }

    /** The place of the first row that is later than this time. */
    long after(long time) {
        int low = 0;
        int high = (int) (end - first);
        if (high == 0 || times[high - 1] <= time) {
            return end;
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (times[middle] <= time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return first + low;
    }

    /**
     * Whether a row of this time would be its latest.
     *
     * @param isNew otherwise, where times are never shared, one of the latest time is that row again
     */
    boolean isFollowedBy(double time, boolean isNew) {
        return Double.isNaN(time) || Span.microsecondsOf(time) > latestTime() - (tied || isNew ? 1 : 0);
    }

    /** Where times are never shared, the ticket of a row that comes again, as it does with its late label. Otherwise -1. */
    long ticketOf(double time, double label, boolean mayBeLabelled) {
        if (tied || Double.isNaN(time)) {
            return -1;
        }
        long place = after(Span.microsecondsOf(time)) - 1;
        boolean found = place >= first && times[(int) (place - first)] == Span.microsecondsOf(time);
        boolean differs = Math.abs(labelAt(place) - label) > 0; // not if either is missing
        if (!found || differs || !(mayBeLabelled || Double.isNaN(labelAt(place)))) {
            return -1;
        }
        return tickets == null ? place : tickets[(int) (place - first)];
    }

    long latestTime() {
        return end == first ? Long.MIN_VALUE / 2 : times[(int) (end - first) - 1];
    }
}
