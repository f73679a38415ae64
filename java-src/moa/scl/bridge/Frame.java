package moa.scl.bridge;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import moa.scl.source.Layout;
import moa.scl.source.Row;

/** Collects exchanges, and takes them to a learner in the frame that {@link Transport} describes. */
final class Frame {
    private static final class Exchange {
        int steps;
        Row[] rows;
        double[][] votes;
    }

    private final List<Exchange> exchanges = new ArrayList<>();
    private int rows;
    private double[] values = {};
    private ByteBuffer head;
    private DoubleBuffer shared;

    /** @return where {@link #send} will put the votes */
    double[][] add(int steps, List<Row> given) {
        Exchange exchange = new Exchange();
        exchange.steps = steps;
        exchange.rows = given.toArray(new Row[given.size()]);
        exchange.votes = new double[(steps & Transport.PREDICT) == 0 ? 0 : given.size()][];
        exchanges.add(exchange);
        rows += given.size();
        return exchange.votes;
    }

    int rows() {
        return rows;
    }

    /** @param features room for one row's */
    void send(Transport transport, InstancesHeader header, boolean showsConcepts, double[] features) {
        if (exchanges.isEmpty()) {
            return;
        }
        try {
            int classes = Layout.outputs(header), inputs = rows * (features.length + 3);
            reserve(transport, Math.multiplyExact(rows, features.length + 3 + classes));
            fill(Layout.isNumeric(header) ? Double.NaN : -1, showsConcepts, features);
            shared.clear().put(values, 0, inputs);
            int steps = exchanges.size() == 1 ? exchanges.get(0).steps : Transport.BLOCK | Transport.PREDICT;
            exchange(transport, steps, rows, classes);
            if ((steps & Transport.PREDICT) != 0) {
                shared.get(values, 0, rows * classes);
                handOutVotes(classes);
            }
        } finally {
            exchanges.clear();
            rows = 0;
        }
    }

    /** Sends steps that have no rows. */
    void signal(Transport transport, int steps) {
        reserve(transport, 0);
        exchange(transport, steps, 0, 0);
    }

    private void exchange(Transport transport, int steps, int count, int classes) {
        head.clear().putInt(steps).putInt(count).putInt(classes);
        transport.exchange();
    }

    private void reserve(Transport transport, int size) {
        if (shared == null || shared.capacity() < size) {
            int length = Math.addExact(Transport.HEAD_BYTES, Math.multiplyExact(size, Double.BYTES));
            ByteBuffer bytes = ByteBuffer.allocateDirect(length);
            values = new double[size];
            head = bytes.duplicate().order(ByteOrder.nativeOrder());
            shared = head.position(Transport.HEAD_BYTES).asDoubleBuffer();
            transport.share(bytes);
        }
    }

    private void fill(double noLabel, boolean showsConcepts, double[] features) {
        int i = 0, labels = rows * features.length;
        for (Exchange exchange : exchanges) {
            int steps = exchange.steps, first = i;
            for (Row row : exchange.rows) {
                row.copyFeatures(features);
                System.arraycopy(features, 0, values, i * features.length, features.length);
                int concept = showsConcepts ? row.concept : Row.UNKNOWN_CONCEPT;
                values[labels + i] = (steps & Transport.TRAIN) != 0 && row.counts() ? row.label() : noLabel;
                values[labels + rows + i] = (steps & Transport.WEIGHTED) != 0 ? row.weight() : concept;
                values[labels + 2 * rows + i] = i == first ? steps : 0;
                i++;
            }
        }
    }

    private void handOutVotes(int classes) {
        int first = 0;
        for (Exchange exchange : exchanges) {
            for (int i = 0; i < exchange.votes.length; i++) {
                exchange.votes[i] = new double[classes];
                System.arraycopy(values, (first + i) * classes, exchange.votes[i], 0, classes);
            }
            first += exchange.rows.length;
        }
    }
}
