package moa.scl.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import moa.scl.Failure;
import moa.scl.Mistake;
import moa.scl.learner.CannotCopy;

/** A learner in a worker. It outlives the worker as a pickle, and moves into the next if used. */
final class WorkerTransport implements Transport {
    private static final byte[] NOTHING = {};

    private Worker worker;
    private int number;
    private int features;
    private byte[] pickle;
    private boolean closed;
    private ByteBuffer frame = ByteBuffer.allocate(0);

    WorkerTransport(Worker worker, String verb, byte[] argument) {
        moveIn(worker, verb, argument);
    }

    private void moveIn(Worker home, String verb, byte[] argument) {
        worker = home;
        number = home.admit(this);
        features = Integer.parseInt(new String(home.ask(verb, number, argument), UTF_8));
    }

    synchronized void moveOut() {
        try {
            pickle = closed ? null : export();
        } catch (Failure cannotPickle) {
            // Reported by the worker if the learner is ever used again.
        }
    }

    private Worker worker() {
        if (pickle != null) {
            moveIn(Python.worker(), "restore", pickle);
            pickle = null;
        }
        return worker;
    }

    private synchronized byte[] ask(String verb) {
        return worker().ask(verb, number, NOTHING);
    }

    @Override
    public void share(ByteBuffer shared) {
        frame = shared.duplicate().order(ByteOrder.nativeOrder());
    }

    @Override
    public synchronized void exchange() {
        int steps = frame.clear().getInt(), rows = frame.getInt(), classes = frame.getInt();
        frame.position(HEAD_BYTES).limit(HEAD_BYTES + rows * (features + 3) * Double.BYTES);
        byte[] votes = worker().exchange(steps, number, rows, classes, frame);
        frame.limit(frame.capacity()).put(votes);
    }

    @Override
    public synchronized void grow(String layout) {
        worker().ask("grow", number, layout.getBytes(UTF_8));
    }

    @Override
    public synchronized Transport copy() throws CannotCopy {
        try {
            return new WorkerTransport(worker(), "copy", WorkerBackend.arguments(number));
        } catch (Mistake refusal) {
            throw new CannotCopy(refusal.getMessage());
        }
    }

    @Override
    public String traits() {
        return new String(ask("traits"), UTF_8);
    }

    @Override
    public String events() {
        return new String(ask("events"), UTF_8);
    }

    @Override
    public synchronized byte[] export() {
        return pickle == null ? ask("export") : pickle;
    }

    /** Never starts a worker, since the GUI asks this of finished models on its own thread. */
    @Override
    public synchronized long bytes() {
        if (pickle != null) {
            return pickle.length;
        }
        return worker.hasEnded() ? -1 : Long.parseLong(new String(ask("bytes"), UTF_8));
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (pickle == null && !worker.hasEnded()) {
            ask("close");
        }
    }
}
