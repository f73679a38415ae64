package moa.classifiers.scl;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.MultiClassClassifier;
import moa.core.Measurement;
import moa.core.StringUtils;
import moa.scl.Views;
import moa.scl.forest.Descent;
import moa.scl.forest.RandomTree;
import moa.scl.forest.UnlockedRandom;
import moa.scl.learner.Pure;
import moa.scl.persistence.VersionStamp;
import moa.scl.source.Row;
import moa.scl.space.Metric;
import moa.scl.space.Reservoir;

/**
 * Random trees that are regrown, one after the other, from a sample of all rows so far. Age plays
 * no part in the sample, so nothing is forgotten; a row's weight raises its chance to be in it.
 */
public final class MemoryForest extends AbstractClassifier implements MultiClassClassifier, Pure {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    /** All trees are regrown while this share of the memory's size in rows goes by; heavy ones count more. */
    private static final double RENEWAL = 0.4;

    /** Past so many rows, a thrifty forest is renewed more slowly. A tree of it takes at most twice as many. */
    private static final int THRIFTY_ROWS = 1000;

    public IntOption memorySizeOption =
            new IntOption("memorySize", 'm', "The most rows that are kept.", 4000, 1, 10_000_000);

    public IntOption ensembleSizeOption = new IntOption("ensembleSize", 's', "The number of trees.", 20, 1, 10_000);

    private static final class Kept implements Serializable {
        private static final long serialVersionUID = 1L;

        double[] x;
        int label;
    }

    private Reservoir<Kept> memory;
    private RandomTree[] trees;
    private boolean[] nominal;
    private int classes;
    private long seen;
    private long grown;
    private double treesDue;
    boolean thrifty;

    /** True only if all features in the memory are finite numbers. Null until it is needed. */
    private transient Boolean plain;

    /** One that spends far less on its trees, for a learner that has others for the present. */
    public static MemoryForest thrifty(int trees) {
        MemoryForest forest = new MemoryForest();
        forest.ensembleSizeOption.setValue(trees);
        forest.thrifty = true;
        return forest;
    }

    @Override
    public String getPurposeString() {
        return "Random trees, regrown from a sample of all rows so far. FastSlow's slow learner.";
    }

    @Override
    public void resetLearningImpl() {
        classifierRandom = new UnlockedRandom(randomSeed);
        memory = new Reservoir<>(memorySizeOption.getValue());
        trees = new RandomTree[ensembleSizeOption.getValue()];
        plain = null;
        classes = 0;
        seen = 0;
        grown = 0;
        treesDue = 0;
    }

    @Override
    public void trainOnInstanceImpl(Instance instance) {
        if (memory.size() == 0) {
            nominal = Metric.nominalFeatures(instance.dataset());
        }
        Kept row = new Kept();
        row.x = Row.featuresOf(instance);
        row.label = (int) instance.classValue();
        classes = Math.max(classes, row.label + 1);
        if (memory.offer(row, instance.weight(), classifierRandom) && !RandomTree.isPlain(row.x, nominal)) {
            plain = false;
        }
        double relativeWeight = instance.weight() * ++seen / trainingWeightSeenByModel;
        double slowness = thrifty ? Math.max(1, memory.size() / (double) THRIFTY_ROWS) : 1;
        treesDue += trees.length * Math.min(1, relativeWeight / (RENEWAL * memory.size() * slowness));
        for (; treesDue >= 1; treesDue--) {
            trees[(int) (grown++ % trees.length)] = newTree();
        }
    }

    private RandomTree newTree() {
        List<Kept> rows = memory.items();
        int count = rows.size();
        double[][] x = new double[count][];
        int[] y = new int[count];
        for (int i = 0; i < count; i++) {
            x[i] = rows.get(i).x;
            y[i] = rows.get(i).label;
        }
        if (plain == null) {
            plain = Arrays.stream(x).allMatch(row -> RandomTree.isPlain(row, nominal));
        }
        int[] bootstrap = classifierRandom.ints(thrifty ? Math.min(count, 2 * THRIFTY_ROWS) : count, 0, count).toArray();
        return new RandomTree(x, y, bootstrap, nominal, plain, classifierRandom, thrifty);
    }

    @Override
    public double[] getVotesForInstance(Instance instance) {
        return vote(Row.featuresOf(instance));
    }

    /** @param x a row's features */
    public double[] vote(double[] x) {
        double[] votes = new double[classes];
        Descent.vote(trees, (int) Math.min(grown, trees.length), x, votes);
        return votes;
    }

    @Override
    public boolean isRandomizable() {
        return true;
    }

    @Override
    protected Measurement[] getModelMeasurementsImpl() {
        return new Measurement[] {new Measurement("rows kept", memory.size())};
    }

    @Override
    public void getModelDescription(StringBuilder out, int indent) {
        StringUtils.appendIndented(out, indent, trees.length + " trees from " + memory.size() + " rows");
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
