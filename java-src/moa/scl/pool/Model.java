package moa.scl.pool;

import java.io.Serializable;
import java.util.Random;
import moa.classifiers.Classifier;
import moa.scl.learner.Classifiers;
import moa.scl.score.RegressionScoring;

/** Any classifier, MOA's or Python's, as a part of the pool. */
final class Model implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Classifier classifier;
    private final Columns columns;

    Model(Classifier template, Columns columns, Random random) {
        this.columns = columns;
        classifier = template.copy();
        Classifiers.restart(classifier, columns.header(), random.nextInt(Integer.MAX_VALUE));
    }

    double[] vote(double[] x) {
        if (columns.isNumeric() && !classifier.trainingHasStarted()) {
            return new double[] {Double.NaN}; // MOA's regressors would say 0
        }
        double[] vote = classifier.getVotesForInstance(columns.instance(x, Double.NaN, 1));
        return columns.isNumeric() ? new double[] {RegressionScoring.valueOf(vote)} : Votes.shares(vote, columns.outputs());
    }

    boolean misses(Sample row) {
        return row.isMissedBy(vote(row.x));
    }

    void train(Sample row, double emphasis) {
        classifier.trainOnInstance(columns.instance(row.x, row.target(), row.weight * emphasis));
    }
}
