package moa.scl.forest;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import moa.classifiers.core.attributeclassobservers.AttributeClassObserver;
import moa.classifiers.core.attributeclassobservers.GaussianNumericAttributeClassObserver;
import moa.classifiers.trees.ARFHoeffdingTree;
import moa.classifiers.trees.HoeffdingTree;
import moa.core.Utils;

/**
 * The tree of MOA's Adaptive Random Forest, with the same votes to the last bit and less work.
 *
 * <p>MOA's makes each attribute observer by serialising a template, and a forest has it work out
 * the same Naive Bayes vote three times for each row.
 */
public final class ForestTree extends ARFHoeffdingTree {
    private static final long serialVersionUID = 1L;

    private static final int ADAPTIVE_LEAVES = 2;

    @Override
    public String getPurposeString() {
        return "ARFHoeffdingTree with the same results in less time.";
    }

    @Override
    protected AttributeClassObserver newNumericClassObserver() {
        Object template = getPreparedClassOption(numericEstimatorOption);
        if (template.getClass() != GaussianNumericAttributeClassObserver.class) {
            return super.newNumericClassObserver();
        }
        GaussianNumericAttributeClassObserver observer = new GaussianNumericAttributeClassObserver();
        // Shared, since no observer changes it.
        observer.numBinsOption = ((GaussianNumericAttributeClassObserver) template).numBinsOption;
        return observer;
    }

    @Override
    protected LearningNode newLearningNode(double[] classWeights) {
        return leafpredictionOption.getChosenIndex() == ADAPTIVE_LEAVES
                ? new Leaf(classWeights, subspaceSizeOption.getValue())
                : super.newLearningNode(classWeights);
    }

    /** Votes by majority or by Naive Bayes, whichever has been right more often here. */
    private static final class Leaf extends LearningNodeNB {
        private static final long serialVersionUID = 1L;

        private double majorityRight;
        private double bayesRight;

        /** The leaf's attributes in rising order, which fixes how their product is rounded. */
        private int[] attributes = {};

        private double[] lastValues = {};

        /** The vote for {@code lastValues}, or null if the leaf has learned since. */
        private transient double[] lastVote;

        Leaf(double[] classWeights, int subspaceSize) {
            super(classWeights, subspaceSize);
        }

        @Override
        public void learnFromInstance(Instance row, HoeffdingTree tree) {
            int label = (int) row.classValue();
            if (observedClassDistribution.maxIndex() == label) {
                majorityRight += row.weight();
            }
            if (Utils.maxIndex(bayesVote(row)) == label) {
                bayesRight += row.weight();
            }
            super.learnFromInstance(row, tree);
            lastVote = null;
            if (attributes.length == 0) {
                attributes = listAttributes.clone();
                Arrays.sort(attributes);
                lastValues = new double[attributes.length];
            }
        }

        @Override
        public double[] getClassVotes(Instance row, HoeffdingTree tree) {
            return majorityRight > bayesRight
                    ? observedClassDistribution.getArrayCopy()
                    : bayesVote(row).clone();
        }

        private double[] bayesVote(Instance row) {
            int target = row.classIndex();
            for (int i = 0; i < attributes.length; i++) {
                double value = row.value(attributes[i] < target ? attributes[i] : attributes[i] + 1);
                if (value != lastValues[i]) {
                    lastValues[i] = value;
                    lastVote = null;
                }
            }
            if (lastVote == null) {
                double[] vote = observedClassDistribution.getArrayCopy();
                double total = observedClassDistribution.sumOfValues();
                for (int label = 0; label < vote.length; label++) {
                    vote[label] /= total;
                }
                for (int i = 0; i < attributes.length; i++) {
                    weigh(vote, attributeObservers.get(attributes[i]), lastValues[i]);
                }
                lastVote = vote;
            }
            return lastVote;
        }

        private static void weigh(double[] vote, AttributeClassObserver observer, double value) {
            if (!Double.isNaN(value)) {
                for (int label = 0; label < vote.length; label++) {
                    vote[label] *= observer.probabilityOfAttributeValueGivenClass(value, label);
                }
            }
        }
    }
}
