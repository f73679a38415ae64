package moa.scl.pool;

import java.io.Serializable;
import java.util.IdentityHashMap;
import java.util.List;
import moa.classifiers.core.driftdetection.ChangeDetector;

/**
 * Alarms when a detector sees the active concept's errors rise, or when the fast learner or a
 * stored concept keeps being right where it is wrong. That paired test notices smaller changes.
 */
final class ErrorWatch implements Watch {
    private static final long serialVersionUID = 1L;

    /** The evidence, in nats, that a trial holds a later change than the one it began with. */
    private static final double LATER_CHANGE = 10;

    /** Standard deviations above the usual error rate at which a trial's first rows are a change too. */
    private static final double UNUSUAL = 3;

    /** The lead, in nats, that raises an alarm. */
    private static final double LEAD = 5;

    /** Page's CUSUM test that a rival wins three in four of the rows on which just one is right. */
    private static final class Lead implements Serializable {
        private static final long serialVersionUID = 1L;

        private final double enough;
        private double nats;
        private int rows;

        Lead(double enough) {
            this.enough = enough;
        }

        int follow(Sample row, double[] vote) {
            if (row.isMissedBy(vote) != row.missed) {
                nats = Math.max(0, nats + Math.log(row.missed ? 0.75 / 0.5 : 0.25 / 0.5));
            }
            rows = nats > 0 ? rows + 1 : 0;
            return nats > enough ? rows : 0;
        }
    }

    private final ChangeDetector template;
    private final IdentityHashMap<Stored, Lead> leads = new IdentityHashMap<>();
    private ChangeDetector detector;
    private Lead fastLead;

    ErrorWatch(ChangeDetector template) {
        this.template = template;
        reset(false);
    }

    @Override
    public void reset(boolean dismissed) {
        detector = template.copy();
        detector.resetLearning();
        leads.clear();
        // A fast learner that is simply the better one would otherwise alarm for ever.
        fastLead = new Lead(dismissed ? 2 * fastLead.enough : LEAD);
    }

    @Override
    public int check(List<Sample> waiting, RowVotes rowVotes, Stored active, boolean settled) {
        Sample row = waiting.get(waiting.size() - 1);
        detector.input(row.missed ? 1 : 0);
        if (detector.getChange()) {
            return rowsSinceRise(waiting, active.usualError());
        }
        int since = settled ? fastLead.follow(row, rowVotes.gated) : 0;
        for (int i = 0; i < rowVotes.votes.length; i++) {
            Lead lead = leads.computeIfAbsent(rowVotes.rivals.get(i), key -> new Lead(LEAD));
            since = Math.max(since, lead.follow(row, rowVotes.votes[i]));
        }
        return Math.min(since, waiting.size());
    }

    /** The likeliest place at which the errors rose above the usual rate. */
    private static int rowsSinceRise(List<Sample> waiting, double usual) {
        double best = 0;
        int since = 1;
        for (int count = 1, errors = 0; count <= waiting.size(); count++) {
            errors += waiting.get(waiting.size() - count).missed ? 1 : 0;
            double evidence = bestFit(errors, count) - fit(errors, count, usual);
            if (errors > usual * count && evidence > best) {
                best = evidence;
                since = count;
            }
        }
        return since;
    }

    @Override
    public int checkWithin(Trial trial, Stored active) {
        int[] errors = trial.errorsSoFar(active);
        int count = trial.rows.size();
        int all = errors[count];
        double best = LATER_CHANGE;
        int place = 0;
        for (int i = 1; i < count; i++) {
            double evidence = bestFit(errors[i], i) + bestFit(all - errors[i], count - i) - bestFit(all, count);
            if (evidence > best && (double) errors[i] / i < (double) all / count) {
                best = evidence;
                place = i;
            }
        }
        return place > 0 && active.surprise(errors[place], place) < UNUSUAL ? count - place : 0;
    }

    /** The log-likelihood of so many errors at this rate. */
    private static double fit(int errors, int count, double rate) {
        return (errors > 0 ? errors * Math.log(rate) : 0) + (errors < count ? (count - errors) * Math.log(1 - rate) : 0);
    }

    private static double bestFit(int errors, int count) {
        return fit(errors, count, (double) errors / count);
    }
}
