package moa.scl.learner;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.MultiLabelLearner;
import moa.classifiers.OneClassClassifier;
import moa.classifiers.Regressor;
import moa.scl.source.Row;

/** Any MOA classifier, in the loop. MOA's classifiers have no use for signals. */
public final class MoaLearner implements LoopLearner {
    /** Learners that cannot always be copied, and that tests show not to change on predicting. */
    private static final Set<String> PURE =
            Set.of(
                    "moa.classifiers.meta.StreamingRandomPatches",
                    "moa.classifiers.meta.OnlineAccuracyUpdatedEnsemble",
                    "moa.classifiers.meta.AdaptiveRandomForest");

    private final Classifier classifier;
    private final int batchSize;
    private final boolean vouchedPure;

    /** @param vouchedPure the user's word that the classifier does not change when it predicts */
    public MoaLearner(Classifier classifier, int batchSize, boolean vouchedPure) {
        this.vouchedPure = vouchedPure;
        this.classifier = classifier;
        this.batchSize = batchSize;
    }

    /** Puts a prepared classifier in the state from which every run with its seed starts. */
    public static void restart(Classifier classifier, InstancesHeader header) {
        classifier.setModelContext(header);
        classifier.resetLearning();
        classifier.setModelContext(header);
    }

    /** Why a learner of MOA's must not be run as a classifier, or null if it may be. */
    public static String objectionTo(Classifier learner) {
        String name = learner.getClass().getName();
        if (name.startsWith("moa.classifiers.deeplearning.")) {
            return name + " downloads libtorch and can end the process. Use Naive, ER or AGEM.";
        }
        boolean otherJob =
                learner instanceof Regressor
                        || learner instanceof OneClassClassifier
                        || learner instanceof MultiLabelLearner;
        if (otherJob && !(learner instanceof MultiClassClassifier)) {
            return name + " does not predict one class per row. Choose a classifier.";
        }
        return null;
    }

    @Override
    public int batchSize() {
        return batchSize;
    }

    @Override
    public int checkpointBatchSize() {
        return 1;
    }

    @Override
    public double[][] predict(List<Row> rows) {
        double[][] votes = new double[rows.size()][];
        for (int i = 0; i < votes.length; i++) {
            double[] vote = classifier.getVotesForInstance(rows.get(i).withoutLabel());
            // Some learners hand out an array that they go on to change.
            votes[i] = vote == null ? new double[0] : vote.clone();
        }
        return votes;
    }

    @Override
    public void train(List<Row> rows) {
        for (Row row : rows) {
            classifier.trainOnInstance(row.withLabel());
        }
    }

    @Override
    public LoopLearner copy() throws CannotCopy {
        try {
            return new MoaLearner(classifier.copy(), batchSize, vouchedPure);
        } catch (RuntimeException | StackOverflowError error) {
            throw new CannotCopy(String.valueOf(error.getCause() == null ? error : error.getCause()));
        }
    }

    @Override
    public boolean predictsPurely() {
        return vouchedPure || PURE.contains(classifier.getClass().getName());
    }

    @Override
    public Long bytes() {
        try {
            return (long) Serial.toBytes(classifier).length;
        } catch (IOException | StackOverflowError error) {
            return null;
        }
    }
}
