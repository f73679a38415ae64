package moa.scl.loop;

/** Calls whoever drives the loop some ten times a second, in checkpoints too. */
final class ProgressTimer {
    private static final long PERIOD_NANOS = 100_000_000;

    private final Runnable listener;
    private long lastTick = System.nanoTime();
    private long nanosAway;

    ProgressTimer(Runnable listener) {
        this.listener = listener;
    }

    void tick() {
        long now = System.nanoTime();
        if (now - lastTick >= PERIOD_NANOS) {
            listener.run();
            lastTick = System.nanoTime();
            nanosAway += lastTick - now;
        }
    }

    /** A clock that stands still while the listener runs, so that a pause is not timed. */
    long nanoTime() {
        return System.nanoTime() - nanosAway;
    }
}
