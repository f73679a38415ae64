package moa.scl.pool;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import moa.scl.Mistake;
import moa.scl.learner.EventLog;

/** The stored concepts, without duplicates and within a budget. */
final class Pool implements Serializable {
    private static final long serialVersionUID = 1L;

    final ArrayList<Stored> concepts = new ArrayList<>();
    final Forecast forecast = new Forecast();

    /** The concept that rows are filed under. Null before the first row, and once it is forgotten. */
    Stored active;

    private final int budget;
    private final Recogniser recogniser;
    private final EventLog log;
    private int numbered;

    Pool(int budget, Recogniser recogniser, EventLog log) {
        this.budget = budget;
        this.recogniser = recogniser;
        this.log = log;
    }

    /** Makes a new or a stored concept the active one, as from the given row. */
    void enter(Stored concept, long row) {
        Stored left = active;
        boolean fresh = concept.number < 0;
        active = concept;
        concept.number = fresh ? numbered++ : concept.number;
        log.add(fresh ? "start" : "recall", concept.number, left == null ? null : left.number);
        forecast.enter(concept.number, row);
        if (left != null) {
            left.lastActive = row;
            mergeIfRedundant(left);
        }
        if (fresh) {
            if (concepts.size() == budget) {
                remove(Collections.min(concepts, Comparator.comparingLong(c -> c.lastActive)), "evict");
            }
            concepts.add(concept);
        }
    }

    private void mergeIfRedundant(Stored left) {
        for (Stored other : concepts) {
            if (other != left && recogniser.duplicates(left, other)) {
                other.takeOver(left, left.sample(), 1);
                other.rows += left.rows;
                other.belief += left.belief;
                other.lastActive = left.lastActive;
                concepts.remove(left);
                forecast.merge(left.number, other.number);
                log.add("merge", other.number, left.number);
                return;
            }
        }
    }

    void remove(Stored concept, String why) {
        concepts.remove(concept);
        forecast.remove(concept.number);
        active = concept == active ? null : active;
        log.add(why, concept.number, null);
    }

    Stored numbered(int number) {
        List<Integer> known = new ArrayList<>();
        for (Stored concept : concepts) {
            if (concept.number == number) {
                return concept;
            }
            known.add(concept.number);
        }
        throw new Mistake("No concept " + number + " is stored. Give one of " + known + ".");
    }
}
