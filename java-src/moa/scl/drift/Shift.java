package moa.scl.drift;

import java.io.Serializable;

/** A change in one column. Its fields are keys of the stored result. */
final class Shift implements Serializable {
    private static final long serialVersionUID = 1L;

    final String column;
    final String change;

    /** The one whose share changed, or a new one; or null. */
    final String category;

    /** The first row of the later window, counted from 0. */
    final long row;

    /** Its last row. The earlier window is as long. */
    final long noticed;

    final double before;
    final double after;
    final double size;
    final boolean sudden;

    /** The place of {@code row} in a user's data, or null. */
    Long fileRow;

    /** Its time, or null. */
    Double time;

    Shift(String column, String change, String category, Comparison step) {
        this.column = column;
        this.change = change;
        this.category = category;
        row = step.row();
        noticed = row + step.rows() - 1;
        before = step.before;
        after = step.after;
        size = step.size;
        sudden = step.isSudden();
    }
}
