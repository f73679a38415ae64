package moa.scl.bridge;

import com.google.gson.Gson;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import moa.scl.Mistake;
import moa.scl.learner.CannotCopy;
import moa.scl.learner.Event;
import moa.scl.learner.LoopLearner;
import moa.scl.learner.Signals;
import moa.scl.source.Layout;
import moa.scl.source.Row;

/**
 * A Python learner in the loop, called once per mini-batch, or once for a block of them.
 *
 * <p>CapyMOA's interface has no weights, so a row is repeated as often as it weighs. Fractions
 * carry over to the next row. Only an estimator of another library may take the weights themselves.
 */
public final class PythonLearner implements LoopLearner, Serializable {
    private static final long serialVersionUID = 1L;

    private static final int CHECKPOINT_ROWS = 256;
    private static final int CHECKPOINT_VALUES = 1 << 20;

    private final double[] features;
    private final ArrayList<Row> waiting = new ArrayList<>();
    private final Traits traits;
    private InstancesHeader header;
    private int batchSize;
    private Signals signals = Signals.NONE;
    private double weightOwed;

    /** A deserialised learner stays a pickle until it is used, so copying starts no Python. */
    private transient byte[] pickle;

    private transient Transport transport;
    private transient Frame frame;
    private transient boolean postponing;
    private transient InstancesHeader followed;
    private transient Consumer<Event> listener;
    private transient int epoch;

    public PythonLearner(Transport transport, InstancesHeader header) {
        this.transport = transport;
        this.header = header;
        features = new double[header.numAttributes() - 1];
        traits = Traits.parse(transport.traits());
        batchSize = Math.max(1, traits.batchSize);
    }

    /**
     * Settles what the learner is told and how it is fed, or refuses.
     *
     * @param askedBatchSize 0 for the learner's own
     */
    public PythonLearner runWith(Signals given, int askedBatchSize) {
        if (!given.includes(Signals.named(traits.needsSignals))) {
            String needs = traits.needsSignals;
            String inMoa = "EvaluateSCL -g " + needs + " directly above it";
            String detected = needs.equals("boundaries") ? " Or let it find its own: Detected(learner=...)." : "";
            throw new Mistake(
                    String.format(
                            "%s needs the signals '%s', but gets '%s'. Run it with %s.%s",
                            traits.name, needs, given, inMoa, detected),
                    inMoa, "signals", needs);
        }
        if (askedBatchSize > 0 && traits.batchSize > 0 && askedBatchSize != traits.batchSize) {
            throw new Mistake(
                    String.format(
                            "%s has its own batch_size of %d, but the run asks for %3$d."
                                    + " Build the learner with batch_size=%3$d.",
                            traits.name, traits.batchSize, askedBatchSize));
        }
        signals = given;
        batchSize = askedBatchSize > 0 ? askedBatchSize : batchSize;
        return this;
    }

    private Transport transport() {
        if (transport == null) {
            transport = Python.backend().restore(pickle);
            pickle = null;
        }
        return transport;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        try {
            out.writeObject(transport == null ? pickle : transport.export());
        } catch (Mistake cannotPickle) {
            throw new NotSerializableException(cannotPickle.getMessage());
        }
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        pickle = (byte[]) in.readObject();
    }

    @Override
    public int batchSize() {
        return batchSize;
    }

    @Override
    public int checkpointBatchSize() {
        if (traits.readsSeries && traits.batchSize == 0) {
            return 1; // it takes rows singly, so each must have passed before the next
        }
        return Math.max(1, Math.min(CHECKPOINT_ROWS, CHECKPOINT_VALUES / header.numAttributes()));
    }

    @Override
    public double[][] predict(List<Row> rows) {
        return predictAfter(List.of(), rows);
    }

    @Override
    public double[][] predictAfter(List<Row> unlearned, List<Row> rows) {
        // One that takes rows singly would answer the same without them.
        if (!traits.readsSeries || traits.batchSize == 0 || waiting.isEmpty() && unlearned.isEmpty()) {
            return exchange(Transport.PREDICT, rows);
        }
        List<Row> series = new ArrayList<>(waiting);
        series.addAll(unlearned);
        series.addAll(rows);
        return Arrays.copyOfRange(exchange(Transport.PREDICT, series), series.size() - rows.size(), series.size());
    }

    @Override
    public boolean takesUnlabelled() {
        return traits.takesUnlabelled;
    }

    @Override
    public boolean takesRowsEarly() {
        return traits.takesRowsEarly;
    }

    @Override
    public void train(List<Row> rows) {
        for (Row row : rows) {
            if (row.counts() && traits.takesWeights) {
                queue(row);
            } else if (row.counts()) {
                for (weightOwed += row.weight(); weightOwed >= 1; weightOwed--) {
                    queue(row);
                }
            } else if (traits.takesUnlabelled) {
                queue(row);
            }
        }
    }

    private void queue(Row row) {
        waiting.add(row);
        if (waiting.size() == batchSize) {
            flush();
        }
    }

    @Override
    public double[][] predictThenTrain(List<Row> rows) {
        boolean wholeBatch = waiting.isEmpty() && rows.size() == batchSize;
        for (Row row : rows) {
            wholeBatch &= row.counts() && row.weight() == 1;
        }
        return wholeBatch
                ? exchange(Transport.PREDICT | Transport.TRAIN, rows)
                : LoopLearner.super.predictThenTrain(rows);
    }

    @Override
    public void flush() {
        if (!waiting.isEmpty()) {
            boolean weighted = traits.takesWeights && waiting.stream().anyMatch(row -> row.weight() != 1);
            exchange(Transport.TRAIN | (weighted ? Transport.WEIGHTED : 0) | epoch * Transport.EPOCH, waiting);
            waiting.clear();
        }
    }

    boolean preprocesses() {
        return traits.preprocesses;
    }

    @Override
    public boolean takesRepeats() {
        return !traits.readsSeries && !traits.reportsEvents;
    }

    @Override
    public boolean needsEpochs() {
        return traits.needsEpochs;
    }

    @Override
    public void enterEpoch(int next) {
        epoch = next;
    }

    @Override
    public void segmentStarts() {
        frame().signal(transport(), Transport.START_SEGMENT);
    }

    @Override
    public void segmentEnds() {
        frame().signal(transport(), Transport.END_SEGMENT);
    }

    @Override
    public boolean readsSeries() {
        return traits.readsSeries;
    }

    @Override
    public void seriesStarts() {
        flush();
        frame().signal(transport(), Transport.START_SERIES);
    }

    @Override
    public void pass(List<Row> rows, double[][] votes) {
        flush();
        exchange(Transport.PASS, rows);
    }

    @Override
    public void grow(InstancesHeader grown) {
        transport().grow(Layout.of(grown).toJson());
        header = grown;
    }

    /** Inside another classifier, only a row's header shows that classes or values have come. */
    PythonLearner follow(InstancesHeader latest) {
        if (latest != header && latest != followed) {
            followed = latest;
            if (Layout.of(latest).outgrows(Layout.of(header))) {
                grow(latest);
            }
        }
        return this;
    }

    private Frame frame() {
        return frame = frame == null ? new Frame() : frame;
    }

    private double[][] exchange(int steps, List<Row> rows) {
        double[][] votes = frame().add(steps, rows);
        if (!postponing || frame.rows() >= 2 * blockRows()) {
            send();
        }
        if (listener != null && (steps & Transport.TRAIN) != 0) {
            report(rows);
        }
        return votes;
    }

    @Override
    public boolean reportTo(Consumer<Event> given) {
        listener = traits.reportsEvents ? given : null;
        return traits.reportsEvents;
    }

    private void report(List<Row> trained) {
        String events = transport().events();
        if (!events.isEmpty()) {
            for (Event event : new Gson().fromJson(events, Event[].class)) {
                listener.accept(event.at(trained.get(trained.size() + (int) event.row).position));
            }
        }
    }

    private void send() {
        if (frame != null) {
            frame.send(transport(), header, signals == Signals.IDS, features);
        }
    }

    @Override
    public int blockRows() {
        boolean singly = traits.readsSeries || traits.reportsEvents || traits.takesWeights;
        return singly ? 0 : Math.min(traits.blockRows, CHECKPOINT_VALUES / header.numAttributes());
    }

    @Override
    public void postpone() {
        postponing = true;
    }

    @Override
    public void catchUp() {
        postponing = false;
        send();
    }

    @Override
    public Serializable pending() {
        return new Serializable[] {header, waiting.toArray(new Row[0]), weightOwed};
    }

    @Override
    public void resume(Serializable pending) {
        Serializable[] parts = (Serializable[]) pending;
        header = (InstancesHeader) parts[0];
        waiting.addAll(Arrays.asList((Row[]) parts[1]));
        weightOwed = (Double) parts[2];
    }

    @Override
    public PythonLearner copy() throws CannotCopy {
        PythonLearner copy = new PythonLearner(transport().copy(), header);
        copy.runWith(signals, batchSize);
        copy.waiting.addAll(waiting);
        copy.weightOwed = weightOwed;
        return copy;
    }

    @Override
    public boolean predictsPurely() {
        return traits.predictsPurely;
    }

    @Override
    public List<String> cautions() {
        return List.of(traits.cautions);
    }

    @Override
    public Long bytes() {
        long bytes = transport == null ? pickle.length : transport.bytes();
        return bytes < 0 ? null : bytes;
    }

    @Override
    public void close() {
        if (transport != null) {
            transport.close();
        }
    }
}
