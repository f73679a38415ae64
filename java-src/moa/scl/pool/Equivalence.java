package moa.scl.pool;

import java.util.List;

/** Concept equivalence (Yang, Wu and Zhu, 2006): the stored model that agrees most with a new one. */
final class Equivalence implements Recogniser {
    private static final long serialVersionUID = 1L;

    private final double threshold;

    Equivalence(double threshold) {
        this.threshold = threshold;
    }

    private static double of(Stored one, Stored other, List<Sample> rows) {
        double sum = 0;
        for (Sample row : rows) {
            sum += row.agreement(one.model.vote(row.x), other.model.vote(row.x));
        }
        return sum / rows.size();
    }

    @Override
    public Verdict judge(Trial trial, List<Stored> concepts, Stored active, boolean lastCall) {
        Verdict verdict = Verdict.fresh(trial, List.of());
        double best = threshold;
        for (Stored concept : concepts) {
            double equivalence = of(concept, trial.candidate, trial.rows);
            if (equivalence > best) {
                best = equivalence;
                verdict = Verdict.known(concept);
            }
        }
        return verdict;
    }

    @Override
    public boolean duplicates(Stored concept, Stored other) {
        return of(concept, other, concept.sample()) > threshold && of(concept, other, other.sample()) > threshold;
    }
}
