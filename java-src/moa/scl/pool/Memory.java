package moa.scl.pool;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import moa.scl.learner.EventLog;
import moa.scl.space.Metric;

/**
 * The slow side: decides which concept each row is filed under. Rows wait first, so that those
 * after a change are not learned by the concept before it. An alarm starts a trial on them.
 */
final class Memory implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The chance, at each row, that another concept has taken over. */
    private static final double CHANGE = 1e-3;

    private static final double BELIEF_IN_CANDIDATE = 0.01;

    /** A belief that is too small to sway a vote. */
    private static final double NEGLIGIBLE = 0.01;

    /** The longest trial, and the time that new ground takes to settle, in windows. */
    private static final int PATIENCE = 4;

    final Pool pool;

    private final Design design;
    private final Columns columns;
    private final EventLog log;
    private final Random random;
    private final Watch watch;
    private final Recogniser recogniser;
    private final ArrayList<Sample> waiting = new ArrayList<>();
    private Trial trial;
    private int nextCall;

    /** Rows filed since the active concept was started or extended. */
    private long filed;

    Memory(Design design, Columns columns, Metric metric, EventLog log, Random random) {
        this.design = design;
        this.columns = columns;
        this.log = log;
        this.random = random;
        if (design.recognition == Design.Recognition.SIMILARITY) {
            Similarity similarity = new Similarity(design.clusterer, metric, design.window);
            watch = similarity;
            recogniser = similarity;
        } else {
            watch = new ErrorWatch(design.detector);
            recogniser = byLikelihood() ? new Likelihood(design.territory ? metric : null) : new Equivalence(design.equivalence);
        }
        pool = new Pool(design.budget, recogniser, log);
    }

    private boolean byLikelihood() {
        return design.recognition == Design.Recognition.LIKELIHOOD;
    }

    private Stored newConcept(double belief) {
        Stored concept = new Stored(new Model(design.slow, columns, random), random);
        concept.belief = belief;
        return concept;
    }

    /** Starts a concept if there is no active one. */
    void prepare(Sample row) {
        if (pool.active == null) {
            pool.enter(newConcept(1), row.position);
            filed = 0;
        }
    }

    RowVotes rowVotes(double[] x) {
        List<Stored> rivals = new ArrayList<>(pool.concepts.size() + 1);
        for (Stored concept : pool.concepts) {
            if (byLikelihood() || concept == pool.active) {
                rivals.add(concept);
            }
        }
        if (trial != null) {
            rivals.add(trial.candidate);
        }
        return new RowVotes(x, rivals, columns);
    }

    /** A candidate wins its belief on the trial's rows, and knows no others. Elsewhere the active concept votes for it. */
    void confineCandidate(RowVotes rowVotes, Metric metric) {
        if (trial != null && trial.candidate.belief > NEGLIGIBLE) {
            rowVotes.handOver(trial.candidate, pool.active, 1 - trial.say(rowVotes.x, pool.active, metric));
        }
    }

    /** The likeliest stored concept. A candidate has no past but the active concept's, so it counts for that. */
    Stored likeliest() {
        double extra = trial == null ? 0 : trial.candidate.belief;
        return Collections.max(pool.concepts, Comparator.comparingDouble(c -> c.belief + (c == pool.active ? extra : 0)));
    }

    /** The rows that no stored concept has learned yet. */
    List<Sample> unfiled() {
        return trial == null ? waiting : trial.rows;
    }

    /** @return whether the row has made another concept the active one */
    boolean learn(Sample row, RowVotes rowVotes) {
        if (row.isLabelled()) {
            believe(rowVotes, row);
        }
        if (trial != null) {
            trial.add(row, rowVotes);
        } else {
            row.note(rowVotes.of(pool.active));
            waiting.add(row);
            // On new ground, learning quickly matters more than keeping rows back.
            int delay = (int) Math.min(design.window, filed / PATIENCE);
            int since = watch.check(waiting, rowVotes, pool.active, delay == design.window);
            file(waiting.size() - (since > 0 ? since : delay));
            if (since > 0) {
                log.add("alarm", pool.active.number, null);
                openTrial();
            }
        }
        return trial != null && trial.rows.size() >= nextCall && callTrial();
    }

    /** Bayes' rule, by which a concept that returns takes over the vote long before its trial ends. */
    private static void believe(RowVotes rowVotes, Sample row) {
        double total = 0;
        for (int i = 0; i < rowVotes.votes.length; i++) {
            total += rowVotes.rivals.get(i).belief *= row.likelihood(rowVotes.votes[i]);
        }
        for (Stored rival : rowVotes.rivals) {
            rival.belief = (1 - CHANGE) * rival.belief / total + CHANGE / rowVotes.votes.length;
        }
    }

    private void file(int count) {
        List<Sample> oldest = waiting.subList(0, Math.max(0, count));
        for (Sample row : oldest) {
            pool.active.learn(row, row.missed && row.fastRight ? design.emphasis : 1);
        }
        filed += oldest.size();
        oldest.clear();
    }

    private void openTrial() {
        trial = new Trial(newConcept(BELIEF_IN_CANDIDATE), waiting.size());
        nextCall = Math.max(design.window, waiting.size() + design.window / 2);
        waiting.forEach(row -> trial.add(row, rowVotes(row.x)));
        waiting.clear();
    }

    private boolean callTrial() {
        int since = watch.checkWithin(trial, pool.active);
        if (since > 0) {
            if (since <= trial.rows.size() - trial.rowsAtAlarm) {
                log.add("alarm", pool.active.number, null);
            }
            returnRows();
            file(waiting.size() - since);
            openTrial();
            return false;
        }
        nextCall = trial.rows.size() + design.window / 2;
        Verdict verdict = recogniser.judge(trial, pool.concepts, pool.active, nextCall > PATIENCE * design.window);
        return verdict != null && closeTrial(verdict);
    }

    /** Puts the trial's rows back among those that wait for the active concept. */
    private void returnRows() {
        trial.rows.forEach(row -> row.note(pool.active.model.vote(row.x)));
        waiting.addAll(trial.rows);
    }

    private boolean closeTrial(Verdict verdict) {
        Stored left = pool.active;
        Stored concept = verdict.concept;
        if (concept != left) {
            concept.takeOver(left, verdict.inherited, design.emphasis);
            concept.belief = byLikelihood() ? concept.belief : 1;
            pool.enter(concept, trial.rows.get(0).position);
            filed = concept == trial.candidate ? trial.rows.size() : PATIENCE * design.window;
        }
        if (verdict.newTerritory) {
            log.add("extend", concept.number, null);
            filed = 0;
        } else if (concept == left) {
            log.add("dismiss", concept.number, null);
        }
        if (concept != trial.candidate) {
            concept.belief += trial.candidate.belief;
            returnRows();
            file(waiting.size());
        }
        trial = null;
        watch.reset(concept == left && !verdict.newTerritory);
        return concept != left;
    }

    void forget(int number) {
        Stored concept = pool.numbered(number);
        if (concept == pool.active) {
            trial = null;
            waiting.clear();
        } else if (trial != null) {
            trial.drop(concept);
        }
        pool.remove(concept, "forget");
        watch.reset(false);
    }
}
