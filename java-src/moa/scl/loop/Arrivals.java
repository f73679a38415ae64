package moa.scl.loop;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import moa.scl.source.Row;

/** The rows whose labels are awaited, by when those arrive. Labels that arrive together keep their rows' order. */
final class Arrivals implements Serializable {
    private static final long serialVersionUID = 1L;

    static final class Awaited implements Comparable<Awaited>, Serializable {
        private static final long serialVersionUID = 1L;

        final Row row;

        /** Its label arrives once the row at this position has been predicted. */
        final long due;

        /** How often the learner gets it with its label. With 0, it only holds its place in the order. */
        final int times;

        /** Null unless it is re-evaluated. */
        Reevaluation.History history;

        Awaited(Row row, long due, int times) {
            this.row = row;
            this.due = due;
            this.times = times;
        }

        @Override
        public int compareTo(Awaited other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(row.position, other.row.position);
        }
    }

    private final PriorityQueue<Awaited> queue = new PriorityQueue<>();

    void add(Awaited awaited) {
        queue.add(awaited);
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    long nextDue() {
        return queue.element().due;
    }

    List<Awaited> takeDue(long position) {
        if (queue.isEmpty() || nextDue() > position) {
            return List.of();
        }
        List<Awaited> due = new ArrayList<>(1);
        while (!queue.isEmpty() && nextDue() <= position) {
            due.add(queue.remove());
        }
        return due;
    }
}
