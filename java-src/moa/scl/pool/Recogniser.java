package moa.scl.pool;

import java.io.Serializable;
import java.util.List;

/** Decides which concept the rows of a trial belong to. */
interface Recogniser extends Serializable {
    /** @return null to wait for more rows, which it must not do on the last call */
    Verdict judge(Trial trial, List<Stored> concepts, Stored active, boolean lastCall);

    /** Whether the other concept makes this one redundant. */
    boolean duplicates(Stored concept, Stored other);
}
