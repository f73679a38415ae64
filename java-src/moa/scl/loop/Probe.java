package moa.scl.loop;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import moa.scl.Mistake;
import moa.scl.learner.CannotCopy;
import moa.scl.learner.LoopLearner;
import moa.scl.learner.NearestRow;
import moa.scl.source.Concept;
import moa.scl.source.Row;
import moa.scl.source.Source;

/**
 * Recall: a copy of the learner is trained on a few of a concept's held-out rows, and scored on
 * the rest. Its two floors are what those few rows give without any memory.
 */
public final class Probe {
    private final Source source;
    private final RunState state;
    private final HoldoutEvaluator evaluator;
    private final int size;

    /** Each concept's held-out rows, shuffled, and without their concept. */
    private final List<List<Row>> shuffled = new ArrayList<>();

    /** Null if the learner came trained. */
    private LoopLearner untrained;

    private boolean failed;

    Probe(Source source, RunState state, HoldoutEvaluator evaluator) {
        this.source = source;
        this.state = state;
        this.evaluator = evaluator;
        size = state.settings.probe;
    }

    /** Refuses a learner that cannot be copied. */
    public static void vet(LoopLearner learner, InstancesHeader header, Settings settings) {
        if (settings.probe == 0) {
            return;
        }
        try (LoopLearner copy = CopyCheck.trainedCopy(learner, header, settings)) {
            copy.copy().close();
        } catch (CannotCopy reason) {
            throw new Mistake(
                    "The probe trains copies of the learner, but " + settings.learner + " cannot be copied ("
                            + reason.getMessage() + "). Run it without a probe.");
        }
    }

    /** Called when the learner is ready for its first row, unless it came trained. */
    void keepUntrained(LoopLearner learner) {
        try {
            untrained = learner.copy();
        } catch (CannotCopy reason) {
            fail(reason);
        }
    }

    void pause(Paused paused) {
        paused.untrained = untrained;
        paused.probeFailed = failed;
    }

    void resume(Paused paused) {
        untrained = paused.untrained;
        failed = paused.probeFailed;
    }

    void grow(InstancesHeader header) {
        if (untrained != null) {
            untrained.grow(header);
        }
    }

    /** A tally for each concept, or null if there can be none. */
    double[][][] recall(LoopLearner learner) {
        if (failed) {
            return null;
        }
        try {
            while (shuffled.size() < source.concepts().size()) {
                admit(source.concepts().get(shuffled.size()));
            }
            double[][][] tallies = new double[shuffled.size()][][];
            for (int concept = 0; concept < tallies.length; concept++) {
                tallies[concept] = tally(learner, shuffled.get(concept));
            }
            return tallies;
        } catch (CannotCopy reason) {
            fail(reason);
            return null;
        }
    }

    /** A mean over the early checkpoints alone would pass for one over all. */
    private void fail(CannotCopy reason) {
        failed = true;
        state.checkpoints.forEach(checkpoint -> checkpoint.recall = null);
        state.notes.add(
                "Recall is unavailable: the learner could no longer be copied (" + reason.getMessage() + ").");
    }

    private void admit(Concept concept) throws CannotCopy {
        List<Row> rows = new ArrayList<>();
        for (Row row : concept.heldOut) {
            if (row.counts()) {
                rows.add(row.withoutConcept());
            }
        }
        // Neighbouring seeds would start java.util.Random on nearly the same numbers.
        long seed = new SplittableRandom(state.settings.seed * 1_000_003 + shuffled.size()).nextLong();
        Collections.shuffle(rows, new Random(seed));
        shuffled.add(rows);
        if (state.nearestFloor.size() < shuffled.size()) { // a resumed run has some already
            state.nearestFloor.add(tally(new NearestRow(source.header()), rows));
            state.untrainedFloor.add(untrained == null ? null : tally(untrained, rows));
        }
    }

    private double[][] tally(LoopLearner learner, List<Row> rows) throws CannotCopy {
        if (rows.size() <= size) {
            return new double[0][];
        }
        try (LoopLearner copy = learner.copy()) {
            teach(copy, rows.subList(0, size));
            return evaluator.tally(copy, rows.subList(size, rows.size())).stored();
        }
    }

    static void teach(LoopLearner learner, List<Row> rows) {
        for (int start = 0; start < rows.size(); start += learner.batchSize()) {
            learner.predictThenTrain(rows.subList(start, (int) Math.min((long) start + learner.batchSize(), rows.size())));
        }
        learner.flush();
    }

    void close() {
        if (untrained != null) {
            untrained.close();
            untrained = null;
        }
    }
}
