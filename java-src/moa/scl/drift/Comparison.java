package moa.scl.drift;

import static moa.scl.drift.Track.WINDOW;

import java.util.Arrays;
import java.util.Collection;

/**
 * A track's latest window against the one before. The yardstick is how far such windows have been
 * apart in the track's own past, so a column that always wanders or cycles must move further.
 *
 * <p>The constants were chosen with benchmarks/input_drift.py, on the seeds from 100 up.
 */
final class Comparison {
    private static final double SMALLEST = 0.1;

    /** A shift is so many times the sampling error, */
    private static final double ERRORS = 5;

    /** and so many times the usual move. */
    private static final double TIMES = 4.5;

    /** With so many earlier moves of a wandering column, it must be twice that. */
    private static final int DOUBTED_MOVES = 16;

    /** Before so many rows, a slope could be the first of a daily cycle. */
    private static final int FIRST_SLOPE = 2000;

    /** So many crossings between two levels make a habit. */
    private static final int HABIT = 4;

    private final Track track;
    private final Statistic statistic;
    private final int scale;

    /** The number of the first block of the latest window. */
    private final long split;

    final double before;
    final double after;
    final double size;

    /** The size that sampling alone gives between windows of so many independent values. */
    private final double error;

    private Comparison(Track track, Statistic statistic, int scale) {
        this.track = track;
        this.statistic = statistic;
        this.scale = scale;
        split = track.end(scale) - WINDOW;
        Moments earlier = track.window(scale, split - WINDOW);
        Moments later = track.window(scale, split);
        before = statistic.of(earlier);
        after = statistic.of(later);
        size = statistic.distance(earlier, later);
        error = Math.sqrt((1 / earlier.count + 1 / later.count) / 8);
    }

    /** Null unless a block of this scale has just ended, and the windows lie clearly apart. */
    static Comparison ofStep(Track track, Statistic statistic, int scale) {
        long end = track.end(scale);
        if (!track.isFresh(scale) || end < 3 * WINDOW || !isStep(track, statistic, scale, end - 2 * WINDOW)) {
            return null;
        }
        Comparison step = new Comparison(track, statistic, scale);
        return step.size >= Math.max(SMALLEST, ERRORS * step.error) ? step : null;
    }

    /**
     * Whether the blocks of each window lie on their own side of the middle, as they do not in a burst.
     * One may stray, but not beside the split, which it would misplace; nor for a spread, which heavy
     * tails throw about.
     */
    private static boolean isStep(Track track, Statistic statistic, int scale, long first) {
        double[] blocks = new double[2 * WINDOW];
        double middle = 0;
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = statistic.of(track.block(scale, first + i));
            middle += blocks[i] / blocks.length;
        }
        double rise = blocks[WINDOW] - middle;
        if (!((blocks[WINDOW - 1] - middle) * rise < 0)) {
            return false;
        }
        int strays = 0;
        for (int i = 0; i < blocks.length; i++) {
            strays += (blocks[i] - middle) * (i < WINDOW ? -rise : rise) > 0 ? 0 : 1;
        }
        return strays <= (statistic == Statistic.SPREAD ? 0 : 1);
    }

    /** The first row of the latest window. */
    long row() {
        return split * Track.rowsOfBlock(scale);
    }

    /** The rows of each window. */
    int rows() {
        return WINDOW * Track.rowsOfBlock(scale);
    }

    /** @param known the column's shifts so far. The sudden ones are not among its usual moves */
    boolean isUnusual(Collection<Shift> known) {
        // A step within a block alone gives a slope of up to 1/7.
        if (row() < FIRST_SLOPE && slope() > 1.0 / 6 + error / size) {
            return false;
        }
        double squares = 0;
        int moves = 0;
        for (long at = track.start(scale) + WINDOW; at + WINDOW <= split; at++) {
            long row = at * Track.rowsOfBlock(scale);
            double move = level(at) - level(at - WINDOW);
            if (!Double.isNaN(move) && known.stream().noneMatch(s -> s.sudden && Math.abs(s.row - row) < rows())) {
                squares += move * move;
                moves++;
            }
        }
        double usual = Math.sqrt(squares / moves);
        double sampling = Math.abs(after - before) * error / size;
        double wandering = usual > sampling ? 1 - Math.pow(sampling / usual, 2) : 0;
        double needed = TIMES * usual * (1 + wandering * DOUBTED_MOVES / moves);
        // By the medians too, so that one wild block makes no shift. They are noisier, and get some slack.
        double typical = (median(split) - median(split - WINDOW)) * Math.signum(after - before);
        return moves >= WINDOW && Math.abs(after - before) > needed && typical > 0.9 * needed && !isHabit();
    }

    boolean isSudden() {
        return slope() < 1.0 / 3;
    }

    /** The move along the windows, as a share of that between them: 0 for a step, 1/2 for a line. */
    private double slope() {
        double along = 0;
        for (int i = -WINDOW; i < WINDOW; i++) {
            along += block(scale, split + i) * (Math.floorMod(i, WINDOW) < WINDOW / 2 ? -1 : 1);
        }
        return along / WINDOW / (after - before);
    }

    /** Whether the track has gone between the two levels again and again, as a daily switch does. */
    private boolean isHabit() {
        for (int longer = scale; longer < Track.SCALES; longer++) {
            int crossings = -1, side = 0, last = 0;
            for (long at = track.start(longer); (at + 1) * Track.rowsOfBlock(longer) <= row(); at++) {
                double way = (block(longer, at) - before) / (after - before);
                int near = way < 0.3 ? -1 : way > 0.7 ? 1 : 0;
                if (near != 0 && near == last && near != side) {
                    side = near;
                    crossings++;
                }
                last = near;
            }
            if (crossings >= HABIT) {
                return true;
            }
        }
        return false;
    }

    private double block(int of, long number) {
        return statistic.of(track.block(of, number));
    }

    private double level(long first) {
        return statistic.of(track.window(scale, first));
    }

    private double median(long first) {
        double[] blocks = new double[WINDOW];
        Arrays.setAll(blocks, i -> block(scale, first + i));
        Arrays.sort(blocks);
        return (blocks[WINDOW / 2 - 1] + blocks[WINDOW / 2]) / 2;
    }
}
