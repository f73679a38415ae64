package moa.classifiers.scl;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.meta.SelfOptimisingKNearestLeaves;
import moa.core.Example;
import moa.evaluation.BasicRegressionPerformanceEvaluator;
import moa.scl.Views;
import moa.scl.forest.Offset;
import moa.scl.persistence.VersionStamp;
import moa.scl.source.Row;

/**
 * MOA's SOKNL, made to work without the label of the row that it predicts. MOA's reads that label
 * to choose its number of leaves; this one scores each number when it trains.
 */
public final class SOKNL extends SelfOptimisingKNearestLeaves {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    @SuppressWarnings("try") // MOA's close() declares any exception
    private static final class OfLabelledRows extends BasicRegressionPerformanceEvaluator {
        private static final long serialVersionUID = 1L;

        @Override
        public void addResult(Example<Instance> example, double[] prediction) {
            if (!example.getData().classIsMissing()) {
                super.addResult(example, prediction);
            }
        }
    }

    /** The features that the inherited previousPrediction is for; null if training has outdated it. */
    private transient double[] predicted;

    /** Null in a learner of format version 1, which has learned its labels as they are. */
    private Offset offset;

    public SOKNL() {
        IntOption size = ensembleSizeOption;
        ensembleSizeOption =
                new IntOption(size.getName(), size.getCLIChar(), size.getPurpose(), 10, 1, Integer.MAX_VALUE);
    }

    @Override
    public void resetLearningImpl() {
        super.resetLearningImpl();
        Arrays.setAll(selfOptimisingEvaluators, leaves -> new OfLabelledRows());
        offset = new Offset();
        predicted = null;
    }

    @Override
    public double[] getVotesForInstance(Instance instance) {
        Row row = new Row(instance, Row.UNKNOWN_CONCEPT, null);
        predicted = row.features();
        double[] vote = super.getVotesForInstance(row.withoutLabel());
        return offset == null ? vote : offset.added(vote);
    }

    @Override
    public void trainOnInstanceImpl(Instance instance) {
        if (!Arrays.equals(predicted, Row.featuresOf(instance))) {
            getVotesForInstance(instance);
        }
        super.trainOnInstanceImpl(offset == null ? instance : offset.subtracted(instance));
        predicted = null;
    }

    @Override
    public String getPurposeString() {
        return "Self-optimising k nearest leaves, with ten trees. It reads no label when it predicts.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
