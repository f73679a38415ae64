package moa.scl.loop;

import java.io.Serializable;
import java.util.Arrays;

/** The latest rows of one series: each one's time, and its label once that has arrived. Places count from its first row ever. */
final class Series implements Serializable {
    private static final long serialVersionUID = 1L;

    private long[] times = new long[2];
    private double[] labels = new double[2];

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
     * @return its place
     */
    long add(long time, long rows, long since) {
        if (end - first == times.length) {
            long kept = Math.max(first, Math.min(end - rows, after(since) - 1));
            int from = (int) (kept - first);
            int to = from + 2 * (int) (end - kept + 1);
            times = Arrays.copyOfRange(times, from, to);
            labels = Arrays.copyOfRange(labels, from, to);
            first = kept;
        }
        tied |= time == latestTime();
        long place = after(time);
        int at = (int) (place - first);
        System.arraycopy(times, at, times, at + 1, (int) (end - place));
        System.arraycopy(labels, at, labels, at + 1, (int) (end++ - place));
        times[at] = time;
        labels[at] = Double.NaN;
        return place;
    }

    void label(long place, double label) {
        latest = label;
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

    /** Whether a row of this time would be its latest. Where times are never shared, one of the latest time is that row again. */
    boolean isFollowedBy(double time) {
        return Double.isNaN(time) || Span.microsecondsOf(time) > latestTime() - (tied ? 1 : 0);
    }

    /** Where times are never shared, the place of a row that comes again, as it does with its late label. Otherwise -1. */
    long placeOf(double time, double label) {
        if (tied || Double.isNaN(time)) {
            return -1;
        }
        long place = after(Span.microsecondsOf(time)) - 1;
        boolean found = place >= first && times[(int) (place - first)] == Span.microsecondsOf(time);
        boolean differs = Math.abs(labelAt(place) - label) > 0; // not if either is missing
        return found && !differs ? place : -1;
    }

    long latestTime() {
        return end == first ? Long.MIN_VALUE / 2 : times[(int) (end - first) - 1];
    }
}
