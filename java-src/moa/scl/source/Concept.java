package moa.scl.source;

import java.io.Serializable;
import java.util.ArrayList;

/** One data distribution, with the rows that are held out to score it. */
public final class Concept implements Serializable {
    private static final long serialVersionUID = 1L;

    public final String name;
    public final ArrayList<Row> heldOut = new ArrayList<>();

    public Concept(String name) {
        this.name = name;
    }
}
