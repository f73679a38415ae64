package moa.scl.score;

import java.io.Serializable;

/** What has been counted of one predictor over a stretch of the stream. */
interface Sums extends Serializable {
    /** Takes in another stretch's, which are of the same class. */
    void absorb(Sums other);

    void write(Sheet sheet);
}
