package moa.scl;

/** An option or file cannot be used. The message names the cause and the fix. */
public final class Mistake extends Failure {
    private static final long serialVersionUID = 1L;

    public Mistake(String message) {
        super(message);
    }
}
