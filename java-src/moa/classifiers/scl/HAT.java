package moa.classifiers.scl;

import com.yahoo.labs.samoa.instances.Instance;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.core.attributeclassobservers.AttributeClassObserver;
import moa.classifiers.trees.HoeffdingAdaptiveTree;
import moa.core.Utils;
import moa.scl.Views;
import moa.scl.forest.Bayes;
import moa.scl.forest.Observers;
import moa.scl.persistence.VersionStamp;

/** MOA's adaptive tree, with the vote of {@link Bayes} in its leaves. Python's HAT is this class. */
public final class HAT extends HoeffdingAdaptiveTree {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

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
        return new Leaf(classWeights);
    }

    /** MOA's has no answer for a row that lacks the feature of a split, or reaches an empty leaf. */
    @Override
    public double[] getVotesForInstance(Instance row) {
        double[] vote = super.getVotesForInstance(row);
        return Bayes.isAnswer(vote) ? vote : Bayes.guess(treeRoot, row);
    }

    private static final class Leaf extends AdaLearningNode implements Bayes.Leaf {
        private static final long serialVersionUID = 1L;

        Leaf(double[] classWeights) {
            super(classWeights);
        }

        @Override
        public void learnFromInstance(Instance row, moa.classifiers.trees.HoeffdingTree tree) {
            boolean right = Utils.maxIndex(bayesVote(row)) == row.classValue();
            double bayesRight = nbCorrectWeight + (right ? row.weight() : 0);
            super.learnFromInstance(row, tree);
            nbCorrectWeight = bayesRight;
        }

        /** Weighted as MOA's is, by the inverse square of the leaf's error rate. */
        @Override
        public double[] getClassVotes(Instance row, moa.classifiers.trees.HoeffdingTree tree) {
            int kind = tree.leafpredictionOption.getChosenIndex();
            boolean byMajority =
                    kind == HoeffdingTree.MAJORITY || kind == HoeffdingTree.ADAPTIVE && mcCorrectWeight > nbCorrectWeight;
            double[] vote = byMajority ? observedClassDistribution.getArrayCopy() : bayesVote(row);
            double scale = Utils.sum(vote) * getErrorEstimation() * getErrorEstimation();
            if (scale > 0) {
                Utils.normalize(vote, scale);
            }
            return vote;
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
        return "A Hoeffding adaptive tree whose leaves' votes do not underflow.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
