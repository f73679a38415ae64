package moa.scl.loop;

import java.io.Serializable;
import moa.scl.learner.LoopLearner;
import moa.scl.source.Row;

/** A loop between two batches, apart from its source and its learner's model. */
public final class Paused implements Serializable {
    private static final long serialVersionUID = 1L;

    RunState state;
    Row ahead;

    /** From {@link LoopLearner#pending}. */
    Serializable pending;

    /** The probe's; null if it has none. */
    LoopLearner untrained;

    boolean probeFailed;
}
