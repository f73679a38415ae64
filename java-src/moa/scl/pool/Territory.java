package moa.scl.pool;

import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Stream;
import moa.scl.space.Metric;

/** Whose ground a point is on: that of the present rows, or that of a concept's older ones. */
final class Territory {
    private static final int NEIGHBOURS = 12;

    private final Metric metric;
    private final double[][] points;
    private final int present;

    Territory(Metric metric, Collection<Sample> present, Collection<Sample> past) {
        this.metric = metric;
        this.present = present.size();
        points = Stream.concat(present.stream(), past.stream()).map(row -> row.x).toArray(double[][]::new);
    }

    /**
     * The present's share of the two densities at a point, by its nearest neighbours: 1/2 where
     * both are as dense, and 1 where the past has no rows. Neighbours that tie all count.
     */
    double presentShare(double[] x) {
        int past = points.length - present;
        if (present == 0 || past == 0) {
            return past == 0 ? 1 : 0;
        }
        double[] distances = metric.distances(x, points);
        double[] nearest = new double[Math.min(NEIGHBOURS, points.length)];
        Arrays.fill(nearest, Double.POSITIVE_INFINITY);
        for (double distance : distances) {
            int place = nearest.length;
            for (; place > 0 && distance < nearest[place - 1]; place--) {
                if (place < nearest.length) {
                    nearest[place] = nearest[place - 1];
                }
            }
            if (place < nearest.length) {
                nearest[place] = distance;
            }
        }
        double own = 0;
        double others = 0;
        for (int i = 0; i < distances.length; i++) {
            if (!(distances[i] > nearest[nearest.length - 1])) {
                own += i < present ? 1.0 / present : 0;
                others += i < present ? 0 : 1.0 / past;
            }
        }
        return own / (own + others);
    }
}
