package moa.scl.forest;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import java.util.List;
import moa.classifiers.core.attributeclassobservers.AttributeClassObserver;
import moa.classifiers.trees.HoeffdingTree;
import moa.core.DoubleVector;

/**
 * The naive Bayes vote. MOA multiplies densities, which gives 0 for every class if the features are
 * many and their units large, or if a row is unlike all before it.
 */
public final class Bayes {
    /** While the largest product stays between this and its inverse, none that matters is lost. */
    private static final double SAFE = 1e-250;

    /** So that of classes which are all impossible, the one with the fewest objections wins. */
    private static final double LEAST_DENSITY = 1e-300;

    private Bayes() {}

    /** A tree's leaf that can answer where its vote is all 0. */
    public interface Leaf {
        double[] guess(Instance row);
    }

    /** For a row on which a tree abstains: the best that the node which it reaches, or the root, can say. */
    public static double[] guess(HoeffdingTree.Node root, Instance row) {
        if (root == null) {
            return new double[0];
        }
        HoeffdingTree.Node reached = root.filterInstanceToLeaf(row, null, -1).node;
        double[] guess =
                reached instanceof Leaf
                        ? ((Leaf) reached).guess(row)
                        : (reached == null ? root : reached).getObservedClassDistribution();
        return isAnswer(guess) ? guess : root.getObservedClassDistribution();
    }

    /** MOA's own, to the last bit, wherever that is an answer. */
    public static double[] vote(Instance row, DoubleVector classes, List<AttributeClassObserver> observers) {
        double[] vote = product(row, classes, observers);
        return isAnswer(vote) ? vote : byLogarithms(row, classes, observers);
    }

    /** As {@link #vote}, but all 0, as MOA's, if some feature rules out every class that is left. */
    public static double[] product(Instance row, DoubleVector classes, List<AttributeClassObserver> observers) {
        double[] vote = priors(classes);
        for (int feature = 0; feature < observers.size(); feature++) {
            if (!weigh(vote, observers.get(feature), value(row, feature))) {
                return Arrays.stream(vote).anyMatch(share -> share > 0) ? byLogarithms(row, classes, observers) : vote;
            }
        }
        return vote;
    }

    /** Whether a vote names a class. */
    public static boolean isAnswer(double[] vote) {
        double total = 0;
        for (double share : vote) {
            total += share;
        }
        return total > 0 && Double.isFinite(total);
    }

    static double[] priors(DoubleVector classes) {
        double[] priors = classes.getArrayCopy();
        double total = classes.sumOfValues();
        for (int label = 0; label < priors.length; label++) {
            priors[label] /= total;
        }
        return priors;
    }

    static double value(Instance row, int feature) {
        return row.value(feature < row.classIndex() ? feature : feature + 1);
    }

    /** Multiplies the vote by one feature's densities, and says whether it is still safe. */
    static boolean weigh(double[] vote, AttributeClassObserver observer, double value) {
        if (observer == null || Double.isNaN(value)) {
            return true;
        }
        double largest = 0;
        for (int label = 0; label < vote.length; label++) {
            vote[label] *= observer.probabilityOfAttributeValueGivenClass(value, label);
            largest = vote[label] > largest ? vote[label] : largest;
        }
        return largest > SAFE && largest < 1 / SAFE;
    }

    static double[] byLogarithms(Instance row, DoubleVector classes, List<AttributeClassObserver> observers) {
        double[] logs = Arrays.stream(priors(classes)).map(Math::log).toArray();
        for (int feature = 0; feature < observers.size(); feature++) {
            AttributeClassObserver observer = observers.get(feature);
            double value = value(row, feature);
            for (int label = 0; observer != null && !Double.isNaN(value) && label < logs.length; label++) {
                double density = observer.probabilityOfAttributeValueGivenClass(value, label);
                logs[label] += Math.log(density > LEAST_DENSITY ? density : LEAST_DENSITY);
            }
        }
        double largest = Arrays.stream(logs).max().orElse(0);
        return Arrays.stream(logs).map(log -> Math.exp(log - largest)).toArray();
    }
}
