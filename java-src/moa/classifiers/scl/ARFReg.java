package moa.classifiers.scl;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.meta.AdaptiveRandomForestRegressor;
import moa.classifiers.trees.ARFFIMTDD;
import moa.options.ClassOption;
import moa.scl.Views;
import moa.scl.forest.Offset;
import moa.scl.forest.RegressionTree;
import moa.scl.persistence.VersionStamp;

/** MOA's regression forest, in which a tree that knows nothing has no say. Python's ARFReg is this class. */
public final class ARFReg extends AdaptiveRandomForestRegressor {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    private Offset offset;

    /** The answer for the one row after which every tree has been replaced. */
    private double latestLabel;

    public ARFReg() {
        ClassOption tree = treeLearnerOption;
        treeLearnerOption =
                new ClassOption(
                        tree.getName(),
                        tree.getCLIChar(),
                        tree.getPurpose(),
                        ARFFIMTDD.class,
                        RegressionTree.class.getName() + " -s VarianceReductionSplitCriterion -g 50 -c 0.01");
        IntOption size = ensembleSizeOption;
        ensembleSizeOption =
                new IntOption(size.getName(), size.getCLIChar(), size.getPurpose(), 10, 1, Integer.MAX_VALUE);
    }

    @Override
    public void resetLearningImpl() {
        super.resetLearningImpl();
        offset = new Offset();
        latestLabel = 0;
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        latestLabel = row.classValue();
        super.trainOnInstanceImpl(offset.subtracted(row));
    }

    @Override
    public double[] getVotesForInstance(Instance row) {
        double sum = 0;
        int trees = 0;
        for (int i = 0; ensemble != null && i < ensemble.length; i++) {
            if (ensemble[i].classifier.trainingHasStarted()) {
                sum += ensemble[i].classifier.getVotesForInstance(row)[0];
                trees++;
            }
        }
        return trees == 0 ? new double[] {latestLabel} : offset.added(new double[] {sum / trees});
    }

    @Override
    public String getPurposeString() {
        return "Adaptive Random Forest for regression, with ten trees, of which new ones do not vote 0.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
