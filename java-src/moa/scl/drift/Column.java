package moa.scl.drift;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What is watched in every column: its share of missing values. A subclass watches the rest. */
abstract class Column implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;

    /** Its own, as far back as a track reaches. */
    private final ArrayList<Shift> shifts = new ArrayList<>();

    /** Null until a value is missing. */
    private Track missing;

    /** The rows of whole blocks so far. */
    long rows;

    Column(String name) {
        this.name = name;
    }

    /**
     * Ends a block.
     *
     * @param never the track of a share that was 0 in all earlier blocks
     */
    final void close(Track never, List<Shift> found) {
        rows += Track.BLOCK;
        int absent = Track.BLOCK - summarise();
        if (missing == null && absent > 0) {
            missing = never.copy();
        }
        int known = shifts.size();
        if (missing != null) {
            missing.add(Moments.share(absent, Track.BLOCK));
            report("missing", null, find("missing", missing, Statistic.SHARE, step -> true));
        }
        compare();
        for (int i = known; i < shifts.size(); i++) {
            found.add(shifts.get(i));
        }
        if (!shifts.isEmpty() && shifts.get(0).row < rows - Track.REACH) {
            shifts.remove(0);
        }
    }

    /** Adds the block to the tracks, and returns how many of its rows had a value. */
    abstract int summarise();

    /** Reports the shifts that the block has shown. */
    abstract void compare();

    /** At the shortest scale that shows one, and whose windows follow the last such change; or null. */
    final Comparison find(String change, Track track, Statistic statistic, Predicate<Comparison> wanted) {
        for (int scale = 0; scale < Track.SCALES; scale++) {
            Comparison step = Comparison.ofStep(track, statistic, scale);
            if (step != null
                    && wanted.test(step)
                    && shifts.stream().noneMatch(s -> s.change.equals(change) && s.row > step.row() - step.rows())
                    && step.isUnusual(shifts)) {
                return step;
            }
        }
        return null;
    }

    /** @param step null for nothing to report */
    final void report(String change, String category, Comparison step) {
        if (step != null) {
            shifts.add(new Shift(name, change, category, step));
        }
    }
}
