package moa.scl.persistence;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import moa.scl.Mistake;

/** A field of each of our learners, by which MOA's own loader refuses those of a newer release. */
public final class VersionStamp implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Python's OBJECTS_VERSION. A learner of version 1 has no stamp. */
    public static final int CURRENT = 2;

    private final int version;

    public VersionStamp() {
        version = CURRENT;
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        if (version > CURRENT) {
            throw new Mistake(
                    "This learner was written by a newer scl_moa: it has format version " + version
                            + ", and this release reads up to " + CURRENT + ". Upgrade scl_moa.");
        }
    }
}
