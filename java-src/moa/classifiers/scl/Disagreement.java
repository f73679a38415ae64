package moa.classifiers.scl;

import com.github.javacliparser.FloatOption;
import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.SemiSupervisedLearner;
import moa.classifiers.core.driftdetection.ADWIN;
import moa.core.DoubleVector;
import moa.core.Measurement;
import moa.core.MiscUtils;
import moa.scl.Views;
import moa.scl.forest.ForestTree;
import moa.scl.persistence.VersionStamp;
import moa.scl.score.ClassificationScoring;

/** Python's Disagreement, whose docstring gives the method. */
public final class Disagreement extends AbstractClassifier implements MultiClassClassifier, SemiSupervisedLearner {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    private static final double MEAN_WEIGHT = 6;
    private static final double DELTA = 0.001;

    public IntOption ensembleSizeOption = new IntOption("ensembleSize", 's', "The number of trees.", 10, 2, 10_000);

    public FloatOption thresholdOption =
            new FloatOption("threshold", 't', "The share of the other trees that those that agree must exceed.", 0.9, 0, 1);

    /** Made at the first label, which brings the header. */
    private Classifier[] trees;

    private ADWIN[] errors;
    private double labelled;
    private double unlabelled;

    @Override
    public void resetLearningImpl() {
        trees = new Classifier[0];
        labelled = unlabelled = 0;
    }

    private void plant(int place, Instance row) {
        ForestTree tree = new ForestTree();
        tree.getOptions().setViaCLIString("-e 2000000 -g 50 -c 0.01");
        int features = row.numAttributes() - 1;
        tree.subspaceSizeOption.setValue(Math.min(features, (int) Math.round(Math.sqrt(features)) + 1));
        tree.setRandomSeed(classifierRandom.nextInt());
        tree.prepareForUse();
        trees[place] = tree;
        errors[place] = new ADWIN(DELTA);
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        if (row.classIsMissing()) {
            trainOnUnlabeledInstance(row);
            return;
        }
        if (labelled++ == 0) {
            trees = new Classifier[ensembleSizeOption.getValue()];
            errors = new ADWIN[trees.length];
        }
        for (int i = 0; i < trees.length; i++) {
            if (trees[i] == null || errorsRise(i, row)) {
                plant(i, row);
            }
            teach(i, row, row.classValue(), MiscUtils.poisson(MEAN_WEIGHT, classifierRandom));
        }
    }

    private boolean errorsRise(int tree, Instance row) {
        double before = errors[tree].getEstimation();
        boolean wrong = ClassificationScoring.winner(trees[tree].getVotesForInstance(row)) != row.classValue();
        return errors[tree].setInput(wrong ? 1 : 0) && errors[tree].getEstimation() > before;
    }

    private void teach(int tree, Instance row, double label, double weight) {
        if (weight > 0) {
            Instance lesson = row.copy();
            lesson.setClassValue(label);
            lesson.setWeight(row.weight() * weight);
            trees[tree].trainOnInstance(lesson);
        }
    }

    /** @return the label that some tree was taught, or -1 */
    @Override
    public int trainOnUnlabeledInstance(Instance row) {
        unlabelled++;
        double[][] votes = shares(row);
        int[] answers = Arrays.stream(votes).mapToInt(ClassificationScoring::winner).toArray();
        int taught = -1;
        for (int i = 0; i < trees.length; i++) {
            double[] others = new double[row.numClasses()];
            for (int j = 0; j < trees.length; j++) {
                if (j != i && answers[j] >= 0) {
                    others[answers[j]]++;
                }
            }
            int label = ClassificationScoring.winner(others);
            double share = label < 0 ? 0 : others[label] / (trees.length - 1);
            double own = answers[i] < 0 ? 0 : votes[i][answers[i]];
            if (label != answers[i] && share > Math.max(own, thresholdOption.getValue())) {
                teach(i, row, label, share * labelled / (labelled + unlabelled));
                taught = label;
            }
        }
        return taught;
    }

    /** Each tree's votes as shares of 1, or none. */
    private double[][] shares(Instance row) {
        double[][] shares = new double[trees.length][];
        for (int i = 0; i < trees.length; i++) {
            double[] vote = trees[i].getVotesForInstance(row);
            double total = Arrays.stream(vote).sum();
            shares[i] = total > 0 && Double.isFinite(total) ? Arrays.stream(vote).map(v -> v / total).toArray() : new double[0];
        }
        return shares;
    }

    @Override
    public double[] getVotesForInstance(Instance row) {
        DoubleVector sum = new DoubleVector();
        for (double[] share : shares(row)) {
            sum.addValues(share);
        }
        return sum.sumOfValues() > 0 ? sum.getArrayCopy() : ForestTree.guess(Arrays.asList(trees), row);
    }

    @Override
    public void addInitialWarmupTrainingInstances() {}

    @Override
    public Classifier[] getSubClassifiers() {
        return trees == null ? new Classifier[0] : trees.clone();
    }

    @Override
    public boolean isRandomizable() {
        return true;
    }

    @Override
    protected Measurement[] getModelMeasurementsImpl() {
        return new Measurement[0];
    }

    @Override
    public void getModelDescription(StringBuilder out, int indent) {}

    @Override
    public String getPurposeString() {
        return "A forest in which, on a row without a label, the trees that agree teach one that does not.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
