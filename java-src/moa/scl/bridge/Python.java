package moa.scl.bridge;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import moa.tasks.TaskThread;

/**
 * Finds Python. When MOA is in charge, each thread that needs it gets one worker, so tasks share no
 * state and an ensemble's members share one process. The worker ends with its thread or task.
 */
public final class Python {
    private static final Backend WORKERS = new WorkerBackend();
    private static final ThreadLocal<Worker> WORKER = new ThreadLocal<>();
    private static final ThreadLocal<BooleanSupplier> CANCELLED = new ThreadLocal<>();

    private static volatile Backend host;

    private Python() {}

    /** Called by a Python process that has started this JVM, and so serves it itself. */
    public static void setHost(Backend backend) {
        host = backend;
    }

    public static Backend backend() {
        return host == null ? WORKERS : host;
    }

    /** Runs a task, and ends its worker afterwards, or soon after it is cancelled. */
    public static <T> T during(BooleanSupplier cancelled, Supplier<T> task) {
        Worker outer = WORKER.get();
        BooleanSupplier outerCancelled = CANCELLED.get();
        WORKER.remove();
        CANCELLED.set(cancelled);
        try {
            return task.get();
        } finally {
            if (WORKER.get() != null) {
                WORKER.get().retire();
            }
            WORKER.set(outer);
            CANCELLED.set(outerCancelled);
        }
    }

    static Worker worker() {
        if (WORKER.get() == null || WORKER.get().hasEnded()) {
            Thread owner = Thread.currentThread();
            BooleanSupplier cancelled = CANCELLED.get();
            WORKER.set(new Worker(owner, cancelled == null ? () -> cancelling(owner) : cancelled));
        }
        return WORKER.get();
    }

    private static boolean cancelling(Thread thread) {
        return thread instanceof TaskThread
                && ((TaskThread) thread).getCurrentStatusString().equals("cancelling");
    }
}
