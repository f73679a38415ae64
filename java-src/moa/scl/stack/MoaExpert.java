package moa.scl.stack;

import moa.classifiers.Classifier;
import moa.scl.pool.Votes;
import moa.scl.score.RegressionScoring;

/** A user's expert: any classifier or regressor, MOA's or Python's. */
final class MoaExpert implements Expert {
    private static final long serialVersionUID = 1L;

    private final Classifier learner;
    private final boolean numeric;

    /** The first label, which the other experts' numbers are measured from. */
    private final double origin;

    MoaExpert(Classifier learner, boolean numeric, double origin) {
        this.learner = learner;
        this.numeric = numeric;
        this.origin = origin;
    }

    @Override
    public void vote(Query query, int first) {
        if (learner.trainingHasStarted()) {
            double[] vote = learner.getVotesForInstance(query.instance.copy());
            double number = numeric ? RegressionScoring.valueOf(vote) - origin : 0;
            if (Double.isFinite(number)) {
                query.votes[first] = numeric ? new double[] {number} : Votes.shares(vote, query.outputs);
            }
        }
    }

    @Override
    public void learn(Query query, int first) {
        learner.trainOnInstance(query.instance.copy());
    }
}
