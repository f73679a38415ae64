package moa.scl;

/** A failure whose message tells the user all there is to know, without a Java stack trace. */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Failure(String message) {
        super(message);
    }
}
