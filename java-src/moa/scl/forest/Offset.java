package moa.scl.forest;

import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;

/**
 * Measures a numeric target from its first value. MOA's regression trees depend on where 0 lies: in
 * their sums of squares, their drift tests, and what they say when they know nothing.
 */
public final class Offset implements Serializable {
    private static final long serialVersionUID = 1L;

    private double origin;
    private boolean fixed;

    public Instance subtracted(Instance row) {
        origin = fixed ? origin : row.classValue();
        fixed = true;
        Instance copy = row.copy();
        copy.setClassValue(row.classValue() - origin);
        return copy;
    }

    public double[] added(double[] vote) {
        return new double[] {vote[0] + origin};
    }
}
