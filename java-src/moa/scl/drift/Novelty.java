package moa.scl.drift;

import java.io.Serializable;
import java.util.Arrays;

/** The share of new ones among a column's categories or words, which are known by their codes. */
final class Novelty implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A code is new for so many blocks after it arrives. */
    private static final int NEW_FOR = 2 * Track.WINDOW;

    final Track track = new Track();

    // For each code, the blocks of its arrival and its latest use. They count from 1.
    private int[] arrived = {};
    private int[] used = {};

    private int block = 1;
    private int fresh;
    private int all;

    /** @return whether it is new. One that has been away for longer than a track reaches is. */
    boolean add(int code) {
        if (code >= arrived.length) {
            arrived = Arrays.copyOf(arrived, Integer.highestOneBit(2 * code + 1));
            used = Arrays.copyOf(used, arrived.length);
        }
        if (used[code] == 0 || block - used[code] > Track.REACH / Track.BLOCK) {
            arrived[code] = block;
        }
        used[code] = block;
        // Those of the first window are what the stream began with.
        boolean isNew = arrived[code] > Track.WINDOW && block - arrived[code] < NEW_FOR;
        fresh += isNew ? 1 : 0;
        all++;
        return isNew;
    }

    /** One that has no code, and so stays new. */
    void addUnknown() {
        fresh++;
        all++;
    }

    /** The first row of the block in which it arrived. */
    long arrival(int code) {
        return (arrived[code] - 1L) * Track.BLOCK;
    }

    void close() {
        track.add(Moments.share(fresh, all));
        fresh = all = 0;
        block++;
    }
}
