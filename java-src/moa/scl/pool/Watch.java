package moa.scl.pool;

import java.io.Serializable;
import java.util.List;

/** Raises the alarms that start a trial. Each is given as the number of rows since the change. */
interface Watch extends Serializable {
    /**
     * @param waiting the rows not yet filed, the newest last
     * @param settled whether the active concept has had time to learn its present ground
     * @return 0 for no alarm
     */
    int check(List<Sample> waiting, RowVotes rowVotes, Stored active, boolean settled);

    /** For a trial that has begun too early; otherwise 0. */
    default int checkWithin(Trial trial, Stored active) {
        return 0;
    }

    /** @param dismissed whether the last alarm came to nothing */
    void reset(boolean dismissed);
}
