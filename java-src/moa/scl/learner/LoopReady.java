package moa.scl.learner;

import com.yahoo.labs.samoa.instances.InstancesHeader;

/** A classifier that has a better way into the loop than row by row. */
public interface LoopReady {
    /** @param batchSize the size that the run asks for, or 0 for the learner's own */
    LoopLearner inLoop(InstancesHeader header, Signals signals, int batchSize);
}
