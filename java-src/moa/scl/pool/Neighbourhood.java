package moa.scl.pool;

import java.util.Arrays;
import moa.scl.space.Metric;
import moa.scl.space.Points;

/** Whose ground a point is on, by its nearest neighbours: the present's, or a concept's past's. */
final class Neighbourhood {
    private static final int CLOSE = 12;
    private static final int WIDE = 48;

    /** A sparse present is measured by this share of its rows, and by at most half of CLOSE. */
    private static final double SPARSE = 0.125;

    /** Added to a distance. Labels come in no order, so a table is faster than a branch. */
    private static final double[] UNLIKE = {0, Double.NaN};

    private final Past past;
    private final Points present;
    private final double[] toPresent;
    private final double[] toPast;

    Neighbourhood(double[] x, Points present, Past past, Metric metric) {
        this.past = past;
        this.present = present;
        toPresent = metric.distances(x, present);
        toPast = metric.distances(x, past.points);
    }

    /** The present's share of the two densities: 1/2 where both are as dense, 1 where the past has no rows. */
    double presentShare() {
        return presentShare(reach(CLOSE, toPresent, toPast));
    }

    /** The same for a present with so few rows that, even on its own ground, none may be among the nearest. */
    double sparsePresentShare() {
        return presentShare(reach((int) Math.max(1, Math.min(CLOSE / 2, SPARSE * toPresent.length)), toPresent));
    }

    private double presentShare(double reach) {
        double own = density(toPresent, 0, toPresent.length, reach);
        return toPast.length == 0 ? 1 : own / (own + density(toPast, 0, toPast.length, reach));
    }

    /** The density of rows with this label, in each era of the past and, last, in the present. */
    double[] densities(int label) {
        double[] presentAlike = alike(toPresent, present, label);
        double[] pastAlike = alike(toPast, past.points, label);
        double reach = reach(CLOSE, presentAlike, pastAlike);
        double[] densities = new double[Past.ERAS + 1];
        for (int era = 0; era < Past.ERAS; era++) {
            densities[era] = density(pastAlike, past.start(era), past.start(era + 1), reach);
        }
        densities[Past.ERAS] = density(presentAlike, 0, toPresent.length, reach);
        return densities;
    }

    /** The distances, with NaN for the rows of other labels. */
    private static double[] alike(double[] distances, Points points, int label) {
        double[] alike = new double[distances.length];
        for (int i = 0; i < alike.length; i++) {
            alike[i] = distances[i] + UNLIKE[points.label(i) == label ? 0 : 1];
        }
        return alike;
    }

    /** For each era and class, how many of the nearest rows of the past it has. */
    int[][] pastCounts(int classes) {
        double reach = reach(WIDE, toPast);
        int[][] counts = new int[Past.ERAS][classes];
        for (int era = 0; era < Past.ERAS; era++) {
            for (int i = past.start(era); i < past.start(era + 1); i++) {
                counts[era][past.points.label(i)] += toPast[i] <= reach ? 1 : 0;
            }
        }
        return counts;
    }

    private static double density(double[] distances, int from, int to, double reach) {
        int within = 0;
        for (int i = from; i < to; i++) {
            within += distances[i] <= reach ? 1 : 0;
        }
        return within == 0 ? 0 : (double) within / (to - from);
    }

    /** The distance that takes in so many neighbours, and any that tie with the last. */
    private static double reach(int count, double[]... lists) {
        double[] nearest = new double[count];
        Arrays.fill(nearest, Double.POSITIVE_INFINITY);
        for (double[] distances : lists) {
            for (double distance : distances) {
                if (distance < nearest[count - 1]) {
                    int place = count - 1;
                    for (; place > 0 && distance < nearest[place - 1]; place--) {
                        nearest[place] = nearest[place - 1];
                    }
                    nearest[place] = distance;
                }
            }
        }
        return nearest[count - 1];
    }
}
