package moa.scl.forest;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import java.util.List;
import moa.classifiers.Classifier;
import moa.classifiers.core.AttributeSplitSuggestion;
import moa.classifiers.core.attributeclassobservers.AttributeClassObserver;
import moa.classifiers.core.conditionaltests.InstanceConditionalTest;
import moa.classifiers.core.conditionaltests.NumericAttributeBinaryTest;
import moa.classifiers.core.splitcriteria.InfoGainSplitCriterion;
import moa.classifiers.trees.ARFHoeffdingTree;
import moa.classifiers.trees.HoeffdingTree;
import moa.core.DoubleVector;
import moa.core.Utils;

/**
 * The tree of MOA's Adaptive Random Forest, with the same votes to the last bit and less work,
 * except where a leaf has enough features for their units to make its vote underflow.
 *
 * <p>MOA's finds a row's leaf four times, and works out the same Naive Bayes vote three times. It
 * also weighs every split exactly, though most attempts are far from deciding anything.
 */
public final class ForestTree extends ARFHoeffdingTree implements Cloneable {
    private static final long serialVersionUID = 1L;

    private static final int ADAPTIVE_LEAVES = 2;

    /** A product of no more densities vanishes only for a strange row, on which other trees should decide. */
    private static final int FEW_FEATURES = 20;

    // The features of the latest row, where it ended, and its vote. Each is null once it may be out of date.
    private transient double[] located;
    private transient FoundNode found;
    private transient double[] knownVote;

    @Override
    public String getPurposeString() {
        return "ARFHoeffdingTree with the same results in less time.";
    }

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
        return leafpredictionOption.getChosenIndex() == ADAPTIVE_LEAVES
                ? new Leaf(classWeights, subspaceSizeOption.getValue())
                : super.newLearningNode(classWeights);
    }

    @Override
    protected SplitNode newSplitNode(InstanceConditionalTest test, double[] classWeights, int children) {
        return test.getClass() == NumericAttributeBinaryTest.class
                ? new Fork((NumericAttributeBinaryTest) test, classWeights, children)
                : super.newSplitNode(test, classWeights, children);
    }

    /** An untrained tree that shares this one's options, and through them keeps this one alive. */
    ForestTree sibling() {
        try {
            ForestTree tree = (ForestTree) clone();
            tree.resetLearning();
            return tree;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    @Override
    public void resetLearningImpl() {
        super.resetLearningImpl();
        located = null;
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        located = null;
        super.trainOnInstanceImpl(row);
    }

    private FoundNode locate(Instance row, double[] x) {
        if (x != located) {
            Node node = treeRoot;
            SplitNode parent = null;
            int branch = -1;
            while (node instanceof SplitNode) {
                int next = node instanceof Fork ? ((Fork) node).branch(row, x) : ((SplitNode) node).instanceChildIndex(row);
                if (next < 0) {
                    break;
                }
                parent = (SplitNode) node;
                branch = next;
                node = parent.getChild(branch);
            }
            found = new FoundNode(node, parent, branch);
            located = x;
            knownVote = null;
        }
        return found;
    }

    /**
     * As {@link #getVotesForInstance}, but the vote must be left unchanged, and read before the tree learns.
     *
     * @param row one whose class comes last
     * @param x its features, never to be changed. The same array again saves finding the leaf.
     */
    public double[] vote(Instance row, double[] x) {
        Node node = locate(row, x).node;
        if (!(node instanceof Leaf)) {
            return getVotesForInstance(row);
        }
        return knownVote == null ? knownVote = ((Leaf) node).vote(row) : knownVote;
    }

    /** As {@link #trainOnInstance} with this weight, for the arguments of {@link #vote}. */
    void learn(Instance row, double[] x, int label, double weight) {
        FoundNode place = locate(row, x);
        if (!(place.node instanceof Leaf) || isMemoryChecked(trainingWeightSeenByModel + weight)) {
            trainOnInstance(weighted(row, weight));
            return;
        }
        Leaf leaf = (Leaf) place.node;
        trainingWeightSeenByModel += weight;
        leaf.learn(row, label, weight, this);
        knownVote = null;
        double seen = leaf.getWeightSeen();
        if (growthAllowed && seen - leaf.getWeightSeenAtLastSplitEvaluation() >= gracePeriodOption.getValue()) {
            attemptToSplit(leaf, place.parent, place.parentBranch);
            leaf.setWeightSeenAtLastSplitEvaluation(seen);
        }
    }

    private boolean isMemoryChecked(double weightSeen) {
        int period = memoryEstimatePeriodOption.getValue();
        return weightSeen >= period && weightSeen % period == 0;
    }

    private static Instance weighted(Instance row, double weight) {
        Instance copy = row.copy();
        copy.setWeight(weight);
        return copy;
    }

    @Override
    protected void attemptToSplit(ActiveLearningNode node, SplitNode parent, int branch) {
        if (!node.observedClassDistributionIsPure() && !(node instanceof Leaf && isUndecided((Leaf) node))) {
            located = null;
            super.attemptToSplit(node, parent, branch);
        }
    }

    private boolean isUndecided(Leaf leaf) {
        Object chosen = getPreparedClassOption(splitCriterionOption);
        if (chosen.getClass() != InfoGainSplitCriterion.class) {
            return false;
        }
        InfoGainSplitCriterion criterion = (InfoGainSplitCriterion) chosen;
        double range = criterion.getRangeOfMerit(leaf.getObservedClassDistribution());
        double lead = computeHoeffdingBound(range, splitConfidenceOption.getValue(), leaf.getWeightSeen());
        return lead >= tieThresholdOption.getValue() && leaf.isUndecided(criterion, lead, binarySplitsOption.isSet());
    }

    /** For a row on which all of a forest's trees abstain: the sum of their best guesses. */
    public static double[] guess(List<? extends Classifier> trees, Instance row) {
        DoubleVector sum = new DoubleVector();
        for (Classifier tree : trees) {
            DoubleVector guess = new DoubleVector(tree instanceof ForestTree ? Bayes.guess(((ForestTree) tree).treeRoot, row) : new double[0]);
            if (guess.sumOfValues() > 0) {
                guess.normalize();
                sum.addValues(guess);
            }
        }
        return sum.getArrayCopy();
    }

    /** Votes by majority or by Naive Bayes, whichever has been right more often here. */
    private static final class Leaf extends LearningNodeNB implements Bayes.Leaf {
        private static final long serialVersionUID = 1L;

        private double majorityRight;
        private double bayesRight;

        /** The leaf's attributes in rising order, which fixes how their product is rounded. */
        private int[] attributes = {};

        private double[] lastValues = {};

        /** The vote for {@code lastValues}, or null if the leaf has learned since. */
        private transient double[] lastVote;

        /** Those of the attributes, once a vote has needed them. */
        private transient AttributeClassObserver[] observers;

        Leaf(double[] classWeights, int subspaceSize) {
            super(classWeights, subspaceSize);
        }

        @Override
        public void learnFromInstance(Instance row, HoeffdingTree tree) {
            learn(row, (int) row.classValue(), row.weight(), tree);
        }

        void learn(Instance row, int label, double weight, HoeffdingTree tree) {
            if (observedClassDistribution.maxIndex() == label) {
                majorityRight += weight;
            }
            if (Utils.maxIndex(bayesVote(row)) == label) {
                bayesRight += weight;
            }
            lastVote = null;
            if (attributes.length == 0) {
                super.learnFromInstance(weighted(row, weight), tree); // which draws the attributes
                attributes = listAttributes.clone();
                Arrays.sort(attributes);
                lastValues = new double[attributes.length];
                observers = null;
                return;
            }
            observedClassDistribution.addToValue(label, weight);
            for (int i = 0; i < attributes.length; i++) {
                observers[i].observeAttributeClass(lastValues[i], label, weight);
            }
        }

        @Override
        public double[] getClassVotes(Instance row, HoeffdingTree tree) {
            return vote(row).clone();
        }

        double[] vote(Instance row) {
            return majorityRight > bayesRight ? observedClassDistribution.getArrayRef() : bayesVote(row);
        }

        private double[] bayesVote(Instance row) {
            int target = row.classIndex();
            for (int i = 0; i < attributes.length; i++) {
                double value = row.value(attributes[i] < target ? attributes[i] : attributes[i] + 1);
                if (value != lastValues[i]) {
                    lastVote = null;
                }
                lastValues[i] = value;
            }
            if (observers == null) {
                observers = Arrays.stream(attributes).mapToObj(attributeObservers::get).toArray(AttributeClassObserver[]::new);
            }
            if (lastVote == null) {
                double[] vote = Bayes.priors(observedClassDistribution);
                boolean safe = true;
                for (int i = 0; i < attributes.length; i++) {
                    safe &= Bayes.weigh(vote, observers[i], lastValues[i]);
                }
                lastVote = safe || attributes.length <= FEW_FEATURES ? vote : guess(row);
            }
            return lastVote;
        }

        @Override
        public double[] guess(Instance row) {
            return Bayes.byLogarithms(row, observedClassDistribution, attributeObservers);
        }

        /** Whether rough sums show that no attribute's gain leads all others by this much. */
        boolean isUndecided(InfoGainSplitCriterion criterion, double lead, boolean binaryOnly) {
            double[] classes = observedClassDistribution.getArrayRef();
            double safeLead = lead - 2 * Rough.entropyError(classes.length);
            double least = Double.POSITIVE_INFINITY;
            double second = least;
            for (int i = 0; i < attributes.length && second >= safeLead; i++) {
                AttributeClassObserver observer = attributeObservers.get(attributes[i]);
                double entropy;
                if (observer instanceof Gaussians) {
                    entropy = ((Gaussians) observer).roughEntropy(criterion.minBranchFracOption.getValue());
                } else {
                    AttributeSplitSuggestion split =
                            observer.getBestEvaluatedSplitSuggestion(criterion, classes, attributes[i], binaryOnly);
                    entropy = split == null ? Double.POSITIVE_INFINITY : InfoGainSplitCriterion.computeEntropy(classes) - split.merit;
                }
                second = Math.min(second, Math.max(least, entropy));
                least = Math.min(least, entropy);
            }
            return second < safeLead || second - least < safeLead;
        }
    }
}
