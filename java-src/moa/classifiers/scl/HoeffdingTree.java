package moa.classifiers.scl;

import com.yahoo.labs.samoa.instances.Instance;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.core.attributeclassobservers.AttributeClassObserver;
import moa.core.Utils;
import moa.scl.Views;
import moa.scl.forest.Bayes;
import moa.scl.forest.Observers;
import moa.scl.persistence.VersionStamp;

/** MOA's tree, with the vote of {@link Bayes} in its leaves. Python's HoeffdingTree is this class. */
public final class HoeffdingTree extends moa.classifiers.trees.HoeffdingTree {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    // Of leafpredictionOption.
    static final int MAJORITY = 0;
    static final int ADAPTIVE = 2;

    @Override
    protected AttributeClassObserver newNumericClassObserver() {
        return Observers.like(getPreparedClassOption(numericEstimatorOption));
    }

    @Override
    protected AttributeClassObserver newNominalClassObserver() {
        return Observers.like(getPreparedClassOption(nominalEstimatorOption));
    }

    @Override
    protected LearningNode newLearningNode(double[] classWeights) {
        return leafpredictionOption.getChosenIndex() == MAJORITY ? super.newLearningNode(classWeights) : new Leaf(classWeights);
    }

    @Override
    public double[] getVotesForInstance(Instance row) {
        double[] vote = super.getVotesForInstance(row);
        return treeRoot == null || Bayes.isAnswer(vote) ? vote : Bayes.guess(treeRoot, row);
    }

    private static final class Leaf extends LearningNodeNB implements Bayes.Leaf {
        private static final long serialVersionUID = 1L;

        /** The weight on which the majority class was right, and that on which naive Bayes was. */
        private double majorityRight;

        private double bayesRight;

        Leaf(double[] classWeights) {
            super(classWeights);
        }

        @Override
        public void learnFromInstance(Instance row, moa.classifiers.trees.HoeffdingTree tree) {
            if (tree.leafpredictionOption.getChosenIndex() == ADAPTIVE) {
                majorityRight += observedClassDistribution.maxIndex() == row.classValue() ? row.weight() : 0;
                bayesRight += Utils.maxIndex(bayesVote(row)) == row.classValue() ? row.weight() : 0;
            }
            super.learnFromInstance(row, tree);
        }

        @Override
        public double[] getClassVotes(Instance row, moa.classifiers.trees.HoeffdingTree tree) {
            boolean byMajority =
                    tree.leafpredictionOption.getChosenIndex() == ADAPTIVE
                            ? majorityRight > bayesRight
                            : getWeightSeen() < tree.nbThresholdOption.getValue();
            return byMajority ? observedClassDistribution.getArrayCopy() : bayesVote(row);
        }

        private double[] bayesVote(Instance row) {
            return Bayes.product(row, observedClassDistribution, attributeObservers);
        }

        @Override
        public double[] guess(Instance row) {
            return Bayes.vote(row, observedClassDistribution, attributeObservers);
        }
    }

    @Override
    public String getPurposeString() {
        return "A Hoeffding tree whose leaves' votes do not underflow.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
