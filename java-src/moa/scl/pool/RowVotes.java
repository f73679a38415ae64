package moa.scl.pool;

import java.util.List;

/** What each model says of one row. */
final class RowVotes {
    final double[] x;

    /** The concepts that were asked, and their votes. */
    final List<Stored> rivals;

    final double[][] votes;

    /** Those votes, weighted by the belief in each concept. */
    double[] slow;

    double[] fast;

    /** The fast vote where the latest rows lie, and the slow one elsewhere. */
    double[] gated;

    /** The slow vote for the era that the inputs have gone back to; null if they have not. */
    double[] inEra;

    /** Null until it is needed. */
    Neighbourhood near;

    private final double[] beliefs;
    private final Columns columns;

    RowVotes(double[] x, List<Stored> rivals, Columns columns) {
        this.x = x;
        this.rivals = rivals;
        this.columns = columns;
        votes = new double[rivals.size()][];
        beliefs = new double[votes.length];
        for (int i = 0; i < votes.length; i++) {
            votes[i] = rivals.get(i).model.vote(x);
            beliefs[i] = rivals.get(i).belief;
        }
        weigh();
    }

    private void weigh() {
        slow = columns.isNumeric() ? Votes.meanOfNumbers(votes, beliefs) : Votes.meanOfShares(votes, beliefs, columns.outputs());
    }

    double[] of(Stored concept) {
        return votes[rivals.indexOf(concept)];
    }

    /** For this row alone, gives a share of the belief in one concept to another. */
    void handOver(Stored from, Stored to, double share) {
        beliefs[rivals.indexOf(from)] -= share * from.belief;
        beliefs[rivals.indexOf(to)] += share * from.belief;
        weigh();
    }
}
