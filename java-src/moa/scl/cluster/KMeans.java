package moa.scl.cluster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import moa.scl.space.Coordinates;

/**
 * Lloyd's algorithm on weighted points. It gives what MOA's {@code CoresetKMeans} does, to the last bit,
 * but works again only on the clusters that have gained or lost a point.
 */
final class KMeans {
    private final List<Summary> summaries;
    private final Coordinates points;

    KMeans(List<Summary> summaries) {
        this.summaries = summaries;
        List<double[]> centres = new ArrayList<>(summaries.size());
        summaries.forEach(summary -> centres.add(summary.centre));
        points = new Coordinates(centres);
    }

    /** From the centres of k-means++ (Arthur and Vassilvitskii, 2007), drawn as MOA draws them. */
    Fit seeded(int k, Random random) {
        List<double[]> centres = new ArrayList<>();
        double[][] distances = new double[k][summaries.size()];
        double[] costs = new double[summaries.size()];
        Arrays.fill(costs, Double.POSITIVE_INFINITY);
        for (int c = 0; c < k; c++) {
            int chosen = c == 0 ? random.nextInt(costs.length) : drawn(costs, distances[c - 1], random);
            centres.add(summaries.get(chosen).centre.clone());
            points.squaredDistances(centres.get(c), costs.length, distances[c]);
        }
        return new Fit(centres, distances);
    }

    /** A point, in proportion to its cost once the latest centre counts too. */
    private int drawn(double[] costs, double[] toLatest, Random random) {
        double total = 0;
        for (int i = 0; i < costs.length; i++) {
            total += costs[i] = Math.min(costs[i], summaries.get(i).weight * toLatest[i]);
        }
        double mark = total * random.nextDouble(), passed = 0;
        int point = 0;
        while (point < costs.length - 1 && (passed += costs[point]) <= mark) {
            point++;
        }
        return point;
    }

    /** @param centres are moved. One that has no point stays where it is */
    Fit from(List<double[]> centres) {
        double[][] distances = new double[centres.size()][summaries.size()];
        for (int c = 0; c < distances.length; c++) {
            points.squaredDistances(centres.get(c), summaries.size(), distances[c]);
        }
        return new Fit(centres, distances);
    }

    /** Where one start leads. */
    final class Fit {
        /** Squared, by centre and then by point. */
        private final double[][] distances;

        private final int[] owners = new int[summaries.size()];

        /** The weighted sum of the points' squared distances from their centres. */
        final double cost;

        private Fit(List<double[]> centres, double[][] distances) {
            this.distances = distances;
            boolean[] changed = new boolean[distances.length];
            Arrays.fill(changed, true);
            assign(changed);
            do {
                move(changed, centres);
                Arrays.fill(changed, false);
            } while (assign(changed));
            cost = cost();
        }

        /** Marks the clusters that change, and says whether any does. MOA compares roots, which tie sooner. */
        private boolean assign(boolean[] changed) {
            boolean any = false;
            for (int i = 0; i < owners.length; i++) {
                if (isClear(i)) {
                    continue;
                }
                int owner = 0;
                double least = distances[0][i];
                for (int c = 1; c < distances.length; c++) {
                    double distance = distances[c][i];
                    if (distance < least && (distance < 0.999 * least || Math.sqrt(distance) < Math.sqrt(least))) {
                        least = distance;
                        owner = c;
                    }
                }
                if (owner != owners[i]) {
                    any = changed[owner] = changed[owners[i]] = true;
                    owners[i] = owner;
                }
            }
            return any;
        }

        /** Whether every other centre is well beyond the point's own. That is usual, and takes no branch to see. */
        private boolean isClear(int i) {
            double bound = 1.002 * distances[owners[i]][i];
            long beyond = 0;
            for (double[] toCentre : distances) {
                beyond += Double.doubleToRawLongBits(bound - toCentre[i]) >>> 63;
            }
            return beyond == distances.length - 1;
        }

        private void move(boolean[] changed, List<double[]> centres) {
            double[][] sums = new double[changed.length][centres.get(0).length];
            double[] weights = new double[changed.length];
            for (int i = 0; i < owners.length; i++) {
                if (changed[owners[i]]) {
                    Summary member = summaries.get(i);
                    double[] sum = sums[owners[i]];
                    weights[owners[i]] += member.weight;
                    for (int j = 0; j < sum.length; j++) {
                        sum[j] += member.weight * member.centre[j];
                    }
                }
            }
            for (int c = 0; c < weights.length; c++) {
                if (weights[c] != 0) {
                    double[] centre = centres.get(c);
                    for (int j = 0; j < centre.length; j++) {
                        centre[j] = sums[c][j] / weights[c];
                    }
                    points.squaredDistances(centre, owners.length, distances[c]);
                }
            }
        }

        private double cost() {
            double sum = 0;
            for (int i = 0; i < owners.length; i++) {
                sum += summaries.get(i).weight * distances[owners[i]][i];
            }
            return sum;
        }

        /** The points that are nearest to each centre. */
        List<List<Summary>> groups() {
            List<List<Summary>> groups = new ArrayList<>();
            while (groups.size() < distances.length) {
                groups.add(new ArrayList<>());
            }
            for (int i = 0; i < owners.length; i++) {
                int nearest = owners[i];
                for (int c = nearest + 1; c < distances.length; c++) {
                    nearest = distances[c][i] < distances[nearest][i] ? c : nearest;
                }
                groups.get(nearest).add(summaries.get(i));
            }
            return groups;
        }
    }
}
