package moa.scl.score;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A segment's running count of errors, as rows of position and errors so far. Marks are 10 rows
 * apart at first and 1% apart later: fine where a learner recovers, and few in a long segment.
 */
final class ErrorMarks implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int FINEST = 10;

    private final ArrayList<double[]> marks = new ArrayList<>();
    private long nextMark;
    private long rows;
    private long errors;

    void add(boolean wrong) {
        if (rows == nextMark) {
            marks.add(new double[] {rows, errors});
            nextMark += Math.max(FINEST, rows / 100);
        }
        rows++;
        if (wrong) {
            errors++;
        }
    }

    long rows() {
        return rows;
    }

    double[][] stored() {
        List<double[]> all = new ArrayList<>(marks);
        all.add(new double[] {rows, errors});
        return all.toArray(double[][]::new);
    }
}
