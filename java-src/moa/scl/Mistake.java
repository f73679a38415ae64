package moa.scl;

/** An option or file cannot be used. The message names the cause and the fix. */
public final class Mistake extends Failure {
    private static final long serialVersionUID = 1L;

    /** Words of the message that Python replaces by an argument with a value; or null. */
    public final String advice;

    public final String argument;
    public final String value;

    public Mistake(String message) {
        this(message, null, null, null);
    }

    public Mistake(String message, String advice, String argument, String value) {
        super(message);
        this.advice = advice;
        this.argument = argument;
        this.value = value;
    }
}
