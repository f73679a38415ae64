package moa.scl.stack;

import java.io.Serializable;

/** One source of votes. A vote has a share for each class, or is one number. */
interface Expert extends Serializable {
    /** How many votes it gives on each row. */
    default int votes() {
        return 1;
    }

    /** Whether it needs the rows just before. If so, it is not asked about a row without them. */
    default boolean needsHistory() {
        return false;
    }

    /** Writes its votes into the query, from this index on. It must not change itself. */
    void vote(Query query, int first);

    /** The row is already the latest of the window. */
    void learn(Query query, int first);

    /** An expert that does not forget, and answers where the recent rows say nothing. */
    interface Slow extends Expert {
        /** From 0 where only old rows lie, to 1 among the recent ones. */
        double presentSay(Query query);
    }
}
