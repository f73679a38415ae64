package moa.scl.space;

import com.yahoo.labs.samoa.instances.Instances;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Random;

/**
 * A change in the inputs, as one bit a row that any detector can read: whether the row's nearest
 * neighbour is among the latest rows, and not among the first. While nothing changes, that is a
 * fair coin whatever the data, and any change raises it. So false alarms do not multiply with the
 * features, as they do with a detector on each.
 */
public final class InputShift implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int ROWS = 150;

    private final Metric metric;
    private final Points first;
    private final Points latest;
    private final Random random;

    public InputShift(Instances header, int seed) {
        metric = new Metric(header);
        first = new Points(metric.features(), ROWS);
        latest = new Points(metric.features(), ROWS);
        random = new Random(seed);
    }

    /** @return the bit, or -1 until there are enough rows */
    public int follow(double[] x) {
        metric.learn(x);
        int bit = -1;
        if (latest.size() == ROWS) {
            double toLatest = Arrays.stream(metric.distances(x, latest)).min().orElseThrow();
            double toFirst = Arrays.stream(metric.distances(x, first)).min().orElseThrow();
            bit = (toLatest == toFirst ? random.nextBoolean() : toLatest < toFirst) ? 1 : 0;
        }
        (first.size() < ROWS ? first : latest).add(x, -1);
        return bit;
    }
}
