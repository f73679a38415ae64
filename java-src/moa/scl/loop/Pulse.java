package moa.scl.loop;

/** Calls whoever drives the loop some ten times a second, in checkpoints too. */
final class Pulse {
    private static final long PERIOD_NANOS = 100_000_000;

    private final Runnable listener;
    private long lastBeat = System.nanoTime();
    private long nanosAway;

    Pulse(Runnable listener) {
        this.listener = listener;
    }

    void beat() {
        long now = System.nanoTime();
        if (now - lastBeat >= PERIOD_NANOS) {
            listener.run();
            lastBeat = System.nanoTime();
            nanosAway += lastBeat - now;
        }
    }

    /** A clock that stands still while the listener runs, so that a pause is not timed. */
    long nanoTime() {
        return System.nanoTime() - nanosAway;
    }
}
