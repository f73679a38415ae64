package moa.scl.learner;

import moa.classifiers.meta.TemporallyAugmentedClassifier;
import moa.core.Utils;

/** The history of MOA's temporal wrapper, over rows whose labels it must not get. */
public final class OldLabels {
    private OldLabels() {}

    /** They become as MOA has them before a stream's first row. */
    public static void clear(TemporallyAugmentedClassifier wrapper) {
        for (int i = 0; i < wrapper.numOldLabelsOption.getValue(); i++) {
            wrapper.addOldLabel(0);
        }
    }

    /** Its own prediction stands in for a row's label. */
    public static void add(TemporallyAugmentedClassifier wrapper, double[] vote) {
        if (!wrapper.labelDelayOption.isSet()) { // with which it has added that itself
            wrapper.addOldLabel(Utils.maxIndex(vote));
        }
    }
}
