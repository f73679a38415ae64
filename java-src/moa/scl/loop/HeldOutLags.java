package moa.scl.loop;

import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.PriorityQueue;
import moa.scl.source.Concept;
import moa.scl.source.Row;

/** A held-out row gets its lags when the stream passes it. Until then they are missing. */
final class HeldOutLags implements Serializable {
    private static final long serialVersionUID = 1L;

    private final History history;

    /** By the row's number. A run that is resumed reads the rows again, without their lags. */
    private final HashMap<Long, double[]> given = new HashMap<>();

    private transient PriorityQueue<Row> ahead;
    private transient int concepts;

    HeldOutLags(History history) {
        this.history = history;
    }

    /** Takes the rows of the concepts that it has not been shown yet. */
    void expect(List<Concept> known) {
        ahead = ahead == null ? new PriorityQueue<>(Comparator.comparingLong(row -> row.number)) : ahead;
        for (; concepts < known.size(); concepts++) {
            for (Row row : known.get(concepts).heldOut) {
                if (given.containsKey(row.number)) {
                    row.setLags(given.get(row.number));
                } else if (row.number >= 0) {
                    ahead.add(row);
                }
            }
        }
    }

    /** Null if there is none. */
    Row next() {
        return ahead.peek();
    }

    void passNext() {
        Row row = ahead.remove();
        given.put(row.number, history.pass(row));
        row.setLags(given.get(row.number));
    }
}
