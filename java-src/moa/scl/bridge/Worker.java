package moa.scl.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import moa.scl.Failure;
import moa.scl.Mistake;

/**
 * A conversation with one child process, which holds learners and scenarios by number.
 *
 * <p>A request is five ints (steps, learner, rows, classes, length) and that many bytes: the inputs
 * of a frame or, with no steps, a verb, a newline and its argument. A reply is two ints (status,
 * length) and that many bytes. All are in the machine's byte order.
 */
final class Worker {
    private static final int DONE = 0;
    private static final int MISTAKE = 1;
    private static final int REQUEST_HEAD = 5 * Integer.BYTES;
    private static final long WATCH_MILLIS = 100;

    /** How many watches a cancelled task gets to end by itself. */
    private static final int GRACE = 10;

    private static final Cleaner CLEANER = Cleaner.create();

    private final WorkerProcess process = new WorkerProcess();
    private final Thread shutdownHook = new Thread(() -> process.end(0));
    private final Set<WorkerTransport> tenants = Collections.newSetFromMap(new WeakHashMap<>());
    private final Queue<Integer> abandoned = new ConcurrentLinkedQueue<>();
    private final ByteBuffer replyHead = buffer(2 * Integer.BYTES);
    private ByteBuffer request = buffer(1 << 12);
    private int lastNumber;

    /** Why no more requests can be served. */
    private volatile Failure end;

    Worker(Thread owner, BooleanSupplier cancelled) {
        Runtime.getRuntime().addShutdownHook(shutdownHook);
        Thread watch = new Thread(() -> watch(owner, cancelled), "scl-moa worker watch");
        watch.setDaemon(true);
        watch.start();
        try {
            process.awaitGreeting();
        } catch (Mistake mistake) {
            stop(mistake);
            throw mistake;
        }
    }

    private void watch(Thread owner, BooleanSupplier cancelled) {
        try {
            for (int patience = GRACE; owner.isAlive() && !hasEnded(); owner.join(WATCH_MILLIS)) {
                if (cancelled.getAsBoolean() && --patience == 0) {
                    stop(new Failure("The task was cancelled, and its Python worker ended."));
                }
            }
        } catch (InterruptedException error) {
            Thread.currentThread().interrupt();
        }
        retire();
    }

    boolean hasEnded() {
        return end != null;
    }

    /** Ends the process. Learners that are still in use are first fetched from it. */
    void retire() {
        List<WorkerTransport> remaining;
        synchronized (tenants) {
            remaining = List.copyOf(tenants);
        }
        if (!hasEnded()) {
            remaining.forEach(WorkerTransport::moveOut);
        }
        stop(new Failure("The learner ended with its task, since it could not be pickled."));
    }

    private void stop(Failure reason) {
        if (!hasEnded()) {
            end = reason;
        }
        process.end(0);
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running.
        }
    }

    int newNumber() {
        synchronized (tenants) {
            return ++lastNumber;
        }
    }

    /** A number for a new learner, which Python forgets once Java has dropped the transport. */
    int admit(WorkerTransport transport) {
        synchronized (tenants) {
            int number = newNumber();
            Queue<Integer> queue = abandoned;
            tenants.add(transport);
            CLEANER.register(transport, () -> queue.add(number));
            return number;
        }
    }

    synchronized byte[] ask(String verb, int learner, byte[] argument) {
        for (Integer number; (number = abandoned.poll()) != null; ) {
            command("close", number, new byte[0]);
        }
        return command(verb, learner, argument);
    }

    private byte[] command(String verb, int learner, byte[] argument) {
        byte[] line = (verb + "\n").getBytes(UTF_8);
        begin(0, learner, 0, 0, line.length + argument.length).put(line).put(argument);
        return send();
    }

    /** Sends what remains of {@code inputs}, and returns the votes, if any. */
    synchronized byte[] exchange(int steps, int learner, int rows, int classes, ByteBuffer inputs) {
        begin(steps, learner, rows, classes, inputs.remaining()).put(inputs);
        return send();
    }

    private ByteBuffer begin(int steps, int learner, int rows, int classes, int length) {
        if (request.capacity() < REQUEST_HEAD + length) {
            request = buffer(REQUEST_HEAD + length);
        }
        request.clear();
        return request.putInt(steps).putInt(learner).putInt(rows).putInt(classes).putInt(length);
    }

    private byte[] send() {
        if (hasEnded()) {
            throw end;
        }
        byte[] reply;
        try {
            process.requests.write(request.array(), 0, request.position());
            process.requests.flush();
            process.replies.readFully(replyHead.array());
            reply = new byte[replyHead.getInt(Integer.BYTES)];
            process.replies.readFully(reply);
        } catch (IOException broken) {
            stop(process.death());
            throw end;
        }
        int status = replyHead.getInt(0);
        if (status == DONE) {
            return reply;
        }
        String message = new String(reply, UTF_8);
        throw status == MISTAKE ? new Mistake(message) : new Failure(message);
    }

    private static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }
}
