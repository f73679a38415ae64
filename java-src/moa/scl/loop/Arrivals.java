package moa.scl.loop;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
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

    /** Those that came in order, as all do with a fixed delay. They need no sorting, but are stored in the queue. */
    private transient ArrayDeque<Awaited> inOrder = new ArrayDeque<>();

    void add(Awaited awaited) {
        if (inOrder.isEmpty() || inOrder.getLast().compareTo(awaited) < 0) {
            inOrder.add(awaited);
        } else {
            queue.add(awaited);
        }
    }

    boolean isEmpty() {
        return inOrder.isEmpty() && queue.isEmpty();
    }

    /** The one of the two whose head arrives first. */
    private Queue<Awaited> next() {
        return queue.isEmpty() || !inOrder.isEmpty() && inOrder.element().compareTo(queue.element()) <= 0 ? inOrder : queue;
    }

    long nextDue() {
        return next().element().due;
    }

    List<Awaited> takeDue(long time) {
        if (isEmpty() || nextDue() > time) {
            return List.of();
        }
        List<Awaited> due = new ArrayList<>(1);
        while (!isEmpty() && nextDue() <= time) {
            due.add(next().remove());
        }
        return due;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        queue.addAll(inOrder);
        inOrder.clear();
        out.defaultWriteObject();
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        inOrder = new ArrayDeque<>();
        in.defaultReadObject();
    }
}
