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

        /** Its time less its position: without a clock, the held-out rows that passed before it. */
        private final long skipped;

        /** When its label arrives. See {@link LabelSchedule}. */
        final long due;

        /** How often the learner gets it with its label. With 0, it only holds its place in the order. */
        final int times;

        /** Its ticket in its series, if the run has a history. */
        long place;

        /** Null unless it is re-evaluated. */
        Reevaluation.History history;

        Awaited(Row row, long time, long due, int times) {
            this.row = row;
            skipped = time - row.position;
            this.due = due;
            this.times = times;
        }

        long time() {
            return row.position + skipped;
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

    List<Awaited> takeDue(long time) {
        if (queue.isEmpty() || nextDue() > time) {
            return List.of();
        }
        List<Awaited> due = new ArrayList<>(1);
        while (!queue.isEmpty() && nextDue() <= time) {
            due.add(queue.remove());
        }
        return due;
    }
}
