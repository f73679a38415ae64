package moa.scl.pool;

import java.util.List;

/** The outcome of a trial. */
final class Verdict {
    /** A stored concept, or the trial's candidate. */
    final Stored concept;

    /** Whether the trial's rows lie where that concept had none. */
    final boolean newTerritory;

    /** Rows of the active concept that hold in the new one too. */
    final List<Sample> inherited;

    private Verdict(Stored concept, boolean newTerritory, List<Sample> inherited) {
        this.concept = concept;
        this.newTerritory = newTerritory;
        this.inherited = inherited;
    }

    static Verdict known(Stored concept) {
        return new Verdict(concept, false, List.of());
    }

    static Verdict extended(Stored concept) {
        return new Verdict(concept, true, List.of());
    }

    static Verdict fresh(Trial trial, List<Sample> inherited) {
        return new Verdict(trial.candidate, false, inherited);
    }
}
