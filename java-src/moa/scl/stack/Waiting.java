package moa.scl.stack;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The rows that have been answered and wait for a label, in their order. Some labels never come, and
 * some are very late. So when it is full, a random row makes room, and a few last through any delay.
 */
final class Waiting implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MOST_ROWS = 4096;
    private static final int MOST_CELLS = 1 << 22;

    private final List<Query> queries = new ArrayList<>();
    private final Dice dice = new Dice(0);

    void add(Query query) {
        int cells = query.inputs.length + query.votes.length * query.outputs;
        if (queries.size() >= Math.min(MOST_ROWS, 1 + MOST_CELLS / cells)) {
            queries.remove(dice.below((queries.size() + 1) / 2));
        }
        queries.add(query);
    }

    private int firstFrom(long number) {
        int low = 0;
        int high = queries.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (queries.get(middle).number < number) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The place of the row with this number, or -1. */
    int placeOf(long number) {
        int place = firstFrom(number);
        return place < queries.size() && queries.get(place).number == number ? place : -1;
    }

    /** The place of the earliest such row from this number on, or -1. */
    int placeOf(long from, Predicate<Query> wanted) {
        for (int place = firstFrom(from); place < queries.size(); place++) {
            if (wanted.test(queries.get(place))) {
                return place;
            }
        }
        return -1;
    }

    Query get(int place) {
        return queries.get(place);
    }

    /** Null for a negative place. */
    Query take(int place) {
        return place < 0 ? null : queries.remove(place);
    }
}
