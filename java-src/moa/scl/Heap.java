package moa.scl;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Turns a full heap into an error. Reporting one takes memory, for which JPype would try for ever,
 * so some is held back, and given up when the heap stays full.
 */
public final class Heap {
    private static final long LIMIT = Runtime.getRuntime().maxMemory();

    /** With its header, it fills at least one of the collector's regions, which are freed only whole. */
    private static final int BLOCK_BYTES = (int) Math.max(2 << 20, Math.min(32 << 20, LIMIT / 2048)) - 64;

    private static final long PAUSE_MILLIS = 250;
    private static final long STALL_MILLIS = 10_000;

    /** Two, since a learner may still use up the first. */
    private static final AtomicReferenceArray<byte[]> RESERVE = new AtomicReferenceArray<>(2);

    private static final GarbageCollectorMXBean[] COLLECTORS =
            ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);

    private static volatile boolean exhausted;
    private static volatile byte[] trial;

    static {
        Thread watcher = new Thread(Heap::watch, "scl-moa heap");
        watcher.setDaemon(true);
        watcher.start();
    }

    private Heap() {}

    /** Before work that may fill the heap. */
    public static void reserve() {
        exhausted = false;
        for (int i = 0; i < RESERVE.length(); i++) {
            if (RESERVE.get(i) == null) {
                RESERVE.set(i, new byte[BLOCK_BYTES]);
            }
        }
    }

    /** Stops work that only crawls, or whose own threads have swallowed the error. */
    public static void check() {
        if (exhausted) {
            throw new OutOfMemoryError("Java heap space");
        }
    }

    public static void release() {
        for (int i = 0; i < RESERVE.length(); i++) {
            RESERVE.set(i, null);
        }
    }

    /** What to tell the user if lack of memory is behind the error; otherwise null. */
    public static String advice(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                release();
                long megabytes = LIMIT >> 20;
                return "Java ran out of memory (" + cause.getMessage() + "). Its heap is limited to " + megabytes
                        + " MB. Raise -Xmx, as in CAPYMOA_JVM_ARGS=\"-Xmx" + (2 * megabytes / 1024 + 1)
                        + "g -Xss10M\", or choose a smaller learner.";
            }
        }
        return null;
    }

    private static void watch() {
        long start = System.nanoTime();
        long collecting = collectingMillis();
        boolean wasFull = false;
        while (true) {
            try {
                Thread.sleep(PAUSE_MILLIS);
                trial = new byte[64];
                wasFull = false;
                long passed = (System.nanoTime() - start) / 1_000_000;
                if (passed > STALL_MILLIS) {
                    exhausted |= collectingMillis() - collecting > 0.8 * passed && isNearlyFull();
                    start = System.nanoTime();
                    collecting = collectingMillis();
                }
            } catch (OutOfMemoryError full) {
                // Not at the first time, so that whoever fills the heap gets the error first.
                if (wasFull) {
                    exhausted = true;
                    RESERVE.set(RESERVE.get(0) == null ? 1 : 0, null);
                }
                wasFull = !wasFull;
            } catch (InterruptedException stopped) {
                return;
            }
        }
    }

    private static boolean isNearlyFull() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() > 0.9 * LIMIT;
    }

    private static long collectingMillis() {
        long millis = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) {
            millis += collector.getCollectionTime();
        }
        return millis;
    }
}
