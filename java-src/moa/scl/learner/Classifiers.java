package moa.scl.learner;

import com.github.javacliparser.IntOption;
import com.github.javacliparser.Option;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.MultiLabelLearner;
import moa.classifiers.OneClassClassifier;
import moa.classifiers.Regressor;
import moa.classifiers.meta.TemporallyAugmentedClassifier;
import moa.scl.Mistake;

/** Makes a MOA classifier ready for a run, in the same way for Python and for MOA's task. */
public final class Classifiers {
    private Classifiers() {}

    /** Refuses a learner of MOA's that must not be run as a classifier. */
    public static void vet(Classifier learner) {
        String name = learner.getClass().getName();
        if (name.startsWith("moa.classifiers.deeplearning.")) {
            throw new Mistake(
                    name + " downloads libtorch and can end the process. Use Naive, ER or AGEM.");
        }
        boolean otherJob =
                learner instanceof Regressor
                        || learner instanceof OneClassClassifier
                        || learner instanceof MultiLabelLearner;
        if (otherJob && !(learner instanceof MultiClassClassifier)) {
            throw new Mistake(name + " does not predict one class per row. Choose a classifier.");
        }
    }

    /** Whether it is known not to change when it predicts. */
    public static boolean isKnownPure(Classifier learner) {
        return MoaLearner.PURE.contains(learner.getClass().getName());
    }

    public static boolean readsSeries(Classifier learner) {
        return learner instanceof TemporallyAugmentedClassifier;
    }

    /**
     * Puts a classifier in the state from which every run with this seed starts.
     *
     * @return the seed that it got: its own, if it has an option for one that has been changed
     */
    public static int restart(Classifier classifier, InstancesHeader header, int runSeed) {
        int seed = runSeed;
        Option option = classifier.getOptions().getOption("randomSeed");
        if (option instanceof IntOption) {
            IntOption own = (IntOption) option;
            boolean changed = !own.getValueAsCLIString().equals(own.getDefaultCLIString());
            seed = changed ? own.getValue() : seed;
            own.setValue(seed);
        }
        classifier.setRandomSeed(seed);
        classifier.prepareForUse();
        // Some learners need the header to reset, and some lose it when they do.
        classifier.setModelContext(header);
        classifier.resetLearning();
        classifier.setModelContext(header);
        return seed;
    }

    /**
     * @param batchSize the size that the run asks for, or 0 for the learner's own
     * @param vouchedPure the user's word that the classifier does not change when it predicts
     */
    public static LoopLearner inLoop(
            Classifier classifier,
            InstancesHeader header,
            Signals signals,
            int batchSize,
            boolean vouchedPure) {
        return classifier instanceof LoopReady
                ? ((LoopReady) classifier).inLoop(header, signals, batchSize)
                : new MoaLearner(classifier, Math.max(1, batchSize), vouchedPure);
    }
}
