package moa.scl.learner;

/** A learner's state cannot be copied. The message says why. */
public final class CannotCopy extends Exception {
    private static final long serialVersionUID = 1L;

    public CannotCopy(String reason) {
        super(reason);
    }
}
