package moa.scl.loop;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import moa.scl.Mistake;
import moa.scl.learner.LoopLearner;
import moa.scl.loop.Arrivals.Awaited;
import moa.scl.source.Row;

/**
 * Decides which rows a learner gets to train on, and when: late labels, hidden labels and folds. A
 * row's position counts the streamed rows before it, and its time also counts those held out.
 */
public final class LabelSchedule implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Draws draws;
    private final Arrivals arrivals = new Arrivals();
    private final boolean series;
    private final boolean takesUnlabelled;
    private final boolean takesEarly;

    /** Null unless it was asked for. */
    final Reevaluation reevaluation;

    /** What has arrived, and waits for the learner's batch to fill. Its position is when it arrived. */
    private final ArrayList<Row> ready = new ArrayList<>();

    /** For a learner that reads a series: the rows that have come, and that it has not been given. */
    private final ArrayDeque<Row> unlearned = new ArrayDeque<>();

    /** False in a run that was saved in format 1, which ends by the rule that it began with. */
    private final boolean countsGaps;

    /** The held-out rows that passed before the latest row. */
    private long skipped;

    private long lastDue;

    LabelSchedule(Settings settings, LoopLearner learner, Reevaluation reevaluation) {
        this.reevaluation = reevaluation;
        draws = new Draws(settings);
        countsGaps = true;
        series = learner.readsSeries();
        takesUnlabelled = learner.takesUnlabelled();
        takesEarly = takesUnlabelled && learner.takesRowsEarly() && !series;
    }

    /** Refuses what would scramble a series. */
    public static void vet(LoopLearner learner, Settings settings) {
        if (learner.readsSeries() && settings.reevaluate > 0) {
            throw new Mistake(
                    settings.learner + " reads a series, so it cannot predict a row again once others have"
                            + " come. Run it without re-evaluation.");
        }
        if (learner.readsSeries() && "bootstrap".equals(settings.validation)) {
            throw new Mistake(
                    settings.learner + " reads a series, whose rows the bootstrap would repeat. Use cross or"
                            + " split validation.");
        }
    }

    /** Takes the next row of the stream, and gives those whose labels arrive once it has been predicted. */
    List<Awaited> admit(Row row) {
        double delay = draws.delay(row);
        boolean labelled = draws.isLabelled() && row.counts() && !Double.isNaN(delay);
        int times = draws.times(row);
        long time = row.number = timeOf(row);
        skipped = time - row.position;
        long due = time + (long) delay; // where NaN counts as 0
        if (series) {
            due = lastDue = Math.max(due, lastDue);
            unlearned.add(row.unlabelledAt(row.position));
        }
        for (int i = 0; takesEarly && !(labelled && due == time) && i < times; i++) {
            ready.add(row.unlabelledAt(row.position));
        }
        // Any other learner gets a row without a label in its place among the late ones.
        boolean holdsPlace = series || takesUnlabelled && !takesEarly && times > 0;
        if (labelled && times > 0 || holdsPlace) {
            Awaited awaited = new Awaited(row, time, due, labelled ? times : 0);
            arrivals.add(awaited);
            if (reevaluation != null && awaited.times > 0) {
                reevaluation.follow(awaited);
            }
        }
        return release(time, row.position);
    }

    private long timeOf(Row next) {
        return next.position + skipped + (countsGaps ? next.gap : 0);
    }

    /** That of the latest row, which is at this position. */
    long timeAt(long position) {
        return position + skipped;
    }

    /** Whether a label that is awaited will come later than its delay says. */
    boolean overlooksGapBefore(Row next) {
        return !countsGaps && next.gap > 0 && !arrivals.isEmpty();
    }

    private List<Awaited> release(long time, long position) {
        List<Awaited> due = arrivals.takeDue(time);
        for (Awaited awaited : due) {
            if (awaited.times == 0) {
                ready.add(awaited.row.unlabelledAt(position));
            }
            for (int i = 0; i < awaited.times; i++) {
                ready.add(awaited.row.at(position));
            }
        }
        return due;
    }

    /** Whether labels arrive between the latest row and the next, which is null after the stream's last. */
    boolean awaitsLabelsBefore(Row next) {
        return !arrivals.isEmpty() && (next == null || arrivals.nextDue() < timeOf(next));
    }

    /** While no row is streamed: the labels that arrive next. They count as arriving at the latest row. */
    List<Awaited> releaseNext(long latestRow) {
        return release(arrivals.nextDue(), latestRow);
    }

    int readyRows() {
        return ready.size();
    }

    /** The rows that are ready, as far as they make whole batches of this size. */
    List<Row> take(int batchSize) {
        List<Row> whole = ready.subList(0, ready.size() - ready.size() % batchSize);
        List<Row> taken = new ArrayList<>(whole);
        whole.clear();
        for (int i = 0; series && i < taken.size(); i++) {
            unlearned.remove();
        }
        return taken;
    }

    /** For a learner that reads a series, the rows between the last that it was given and the next to come. */
    List<Row> unlearned() {
        return unlearned.isEmpty() ? List.of() : new ArrayList<>(unlearned);
    }
}
