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
            mergeDuplicates(left);
        }
        if (fresh) {
            if (concepts.size() == budget) {
                remove(Collections.min(concepts, Comparator.comparingLong(c -> c.lastActive)), "evict");
            }
            concepts.add(concept);
        }
    }

    /** Only a concept that has just been left has changed since they were last compared. */
    private void mergeDuplicates(Stored left) {
        for (Stored other : List.copyOf(concepts)) {
            if (other != left && recogniser.duplicates(left, other)) {
                merge(left, other);
                return;
            }
            if (other != left && other != active && recogniser.duplicates(other, left)) {
                merge(other, left);
            }
        }
    }

    private void merge(Stored gone, Stored into) {
        List<Sample> agreed = gone.sample();
        agreed.removeIf(into.model::misses);
        into.takeOver(gone, agreed, 1);
        into.rows += gone.rows;
        into.belief += gone.belief;
        into.lastActive = Math.max(into.lastActive, gone.lastActive);
        concepts.remove(gone);
        forecast.merge(gone.number, into.number);
        log.add("merge", into.number, gone.number);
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
