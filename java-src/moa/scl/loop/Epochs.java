package moa.scl.loop;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import moa.scl.Mistake;
import moa.scl.learner.LoopLearner;
import moa.scl.learner.Signals;
import moa.scl.source.Row;

/** The passes over a segment that follow the first. They train, and nothing in them is scored. */
final class Epochs implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int epochs;
    private final Random order;

    /** Those that the learner has been given with their labels since the latest boundary. */
    private final ArrayList<Row> rows = new ArrayList<>();

    Epochs(Settings settings) {
        epochs = settings.epochs;
        order = new Random(new SplittableRandom(settings.seed).split().nextLong());
    }

    static void vet(LoopLearner learner, Settings settings) {
        if (settings.epochs < 2) {
            if (learner.needsEpochs()) {
                throw new Mistake(
                        settings.learner + " has a scheduler that steps after each epoch, and the run has only one."
                                + " Give the learner scheduler_every='batch', or run it with -E 5, say.",
                        "-E 5", "epochs", "5");
            }
            return;
        }
        if (!learner.takesRepeats()) {
            throw new Mistake(
                    settings.learner + " learns from the order of the rows, which further epochs would repeat and"
                            + " shuffle. Run it with one epoch.");
        }
        if (!settings.signals.includes(Signals.BOUNDARIES)) {
            throw new Mistake(
                    "Further epochs come at the end of a segment, so they show the learner its boundaries, but"
                            + " the signals are 'none'. Run it with -g boundaries.",
                    "-g boundaries", "signals", "boundaries");
        }
        if (settings.reevaluate > 0) {
            throw new Mistake("Re-evaluation follows a learner label by label, and so needs one epoch. Drop either.");
        }
    }

    void keep(List<Row> taught) {
        taught.stream().filter(Row::counts).forEach(rows::add);
    }

    /** The learner must have no rows waiting for its batch to fill. */
    void repeat(LoopLearner learner, ProgressTimer timer) {
        for (int epoch = 1; epoch < epochs; epoch++) {
            Collections.shuffle(rows, order);
            learner.enterEpoch(epoch);
            for (Row row : rows) {
                learner.train(List.of(row));
                timer.tick();
            }
            learner.flush();
        }
        learner.enterEpoch(0);
        rows.clear();
    }
}
