package moa.scl.pool;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import moa.scl.space.Metric;

/** The rows since a suspected change, and how well each concept, and a new one, predicted them. */
final class Trial implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The trial's share of the density up to which its candidate has no say, and from which it has all. */
    private static final double NO_SAY = 0.2;

    private static final double FULL_SAY = 0.4;

    private static final class Score implements Serializable {
        private static final long serialVersionUID = 1L;

        double logLikelihood;
        boolean missed;
    }

    /** Learns these rows alone. */
    final Stored candidate;

    final ArrayList<Sample> rows = new ArrayList<>();

    /** How many of the rows had come when the alarm was raised. */
    final int rowsAtAlarm;

    private final LinkedHashMap<Stored, ArrayList<Score>> scores = new LinkedHashMap<>();

    Trial(Stored candidate, int rowsAtAlarm) {
        this.candidate = candidate;
        this.rowsAtAlarm = rowsAtAlarm;
    }

    void add(Sample row, RowVotes rowVotes) {
        for (int i = 0; i < rowVotes.votes.length; i++) {
            Score score = new Score();
            score.logLikelihood = row.isLabelled() ? Math.log(row.likelihood(rowVotes.votes[i])) : 0;
            score.missed = row.isMissedBy(rowVotes.votes[i]);
            scores.computeIfAbsent(rowVotes.rivals.get(i), key -> new ArrayList<>()).add(score);
        }
        rows.add(row);
        row.note(rowVotes.of(candidate));
        candidate.learn(row, 1);
    }

    /** The candidate's say on a row: from 0 where only the concept's rows lie, to 1 among the trial's. */
    double say(double[] x, Stored concept, Metric metric) {
        int features = metric.features();
        double share = new Neighbourhood(x, candidate.past(features).points, concept.past(features), metric).sparsePresentShare();
        return Math.max(0, Math.min(1, (share - NO_SAY) / (FULL_SAY - NO_SAY)));
    }

    void drop(Stored concept) {
        scores.remove(concept);
    }

    /**
     * Where the rows start on which the candidate is judged. It needs the first half to learn, and
     * the rows that raised the alarm are no fair test of it.
     */
    int judgedFrom() {
        return Math.max(rowsAtAlarm, rows.size() / 2);
    }

    List<Sample> judged() {
        return rows.subList(judgedFrom(), rows.size());
    }

    /** The log of the likelihood ratio, from this row on. */
    double lead(Stored one, Stored other, int from) {
        List<Score> own = scores.get(one);
        List<Score> others = scores.get(other);
        double lead = 0;
        for (int i = from; i < rows.size(); i++) {
            lead += own.get(i).logLikelihood - others.get(i).logLikelihood;
        }
        return lead;
    }

    /** The concept's errors before each row, and in all. */
    int[] errorsSoFar(Stored concept) {
        int[] errors = new int[rows.size() + 1];
        for (int i = 0; i < rows.size(); i++) {
            errors[i + 1] = errors[i] + (scores.get(concept).get(i).missed ? 1 : 0);
        }
        return errors;
    }

    /** How unusual the concept's errors on the judged rows are, in standard deviations. */
    double surprise(Stored concept) {
        int[] errors = errorsSoFar(concept);
        return concept.surprise(errors[rows.size()] - errors[judgedFrom()], judged().size());
    }
}
