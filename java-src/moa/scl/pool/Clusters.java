package moa.scl.pool;

import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import moa.cluster.Clustering;
import moa.clusterers.Clusterer;
import moa.scl.Mistake;
import moa.scl.source.Layout;
import moa.scl.space.Metric;

/**
 * A window of inputs, as a stream clusterer groups them. It keeps the rows, since centres and radii
 * can be compared only on one scale, and the stream's scale moves.
 */
final class Clusters implements Serializable {
    private static final long serialVersionUID = 1L;

    private final ArrayList<double[][]> groups = new ArrayList<>();

    Clusters(List<Sample> rows, Clusterer template, Metric metric) {
        double[][] points = rows.stream().map(row -> metric.point(row.x)).toArray(double[][]::new);
        double[][] centres = centres(points, template);
        Map<Integer, List<double[]>> members = new TreeMap<>();
        for (int i = 0; i < points.length; i++) {
            members.computeIfAbsent(nearest(points[i], centres), key -> new ArrayList<>()).add(rows.get(i).x);
        }
        members.values().forEach(group -> groups.add(group.toArray(double[][]::new)));
    }

    private static double[][] centres(double[][] points, Clusterer template) {
        Clusterer clusterer = template.copy();
        clusterer.resetLearning();
        // Some clusterers count classes, so every point gets the same one, as a last coordinate of 0.
        int width = points[0].length;
        Layout layout = new Layout("class", List.of("any"), 0);
        IntStream.range(0, width).forEach(j -> layout.addFeature("x" + j, null));
        InstancesHeader header = layout.header("points");
        clusterer.setModelContext(header);
        for (double[] point : points) {
            Instance instance = new DenseInstance(1, Arrays.copyOf(point, width + 1));
            instance.setDataset(header);
            clusterer.trainOnInstance(instance);
        }
        Clustering found = clusterer.getClusteringResult();
        if ((found == null || found.size() == 0) && clusterer.implementsMicroClusterer()) {
            found = clusterer.getMicroClusteringResult();
        }
        if (found == null || found.size() == 0) {
            throw new Mistake(
                    template.getClass().getSimpleName() + " finds no clusters in " + points.length
                            + " rows. Give a longer window, or another clusterer.");
        }
        return found.getClustering().stream().map(c -> Arrays.copyOf(c.getCenter(), width)).toArray(double[][]::new);
    }

    /**
     * Matches each of these clusters to the nearest of the others.
     *
     * @return the mean distance of their centres, the mean radius of these, and that of their matches
     */
    double[] against(Clusters others, Metric metric) {
        double[][] theirs = others.groups.stream().map(group -> centre(group, metric)).toArray(double[][]::new);
        int rows = groups.stream().mapToInt(group -> group.length).sum();
        double[] means = new double[3];
        for (double[][] group : groups) {
            double[] centre = centre(group, metric);
            int match = nearest(centre, theirs);
            // By size, so that a cluster of a few outliers does not decide.
            double share = (double) group.length / rows;
            means[0] += share * distance(centre, theirs[match]);
            means[1] += share * radius(group, centre, metric);
            means[2] += share * radius(others.groups.get(match), theirs[match], metric);
        }
        return means;
    }

    private static double[] centre(double[][] group, Metric metric) {
        double[] centre = new double[metric.point(group[0]).length];
        for (double[] x : group) {
            Votes.add(centre, 1.0 / group.length, metric.point(x));
        }
        return centre;
    }

    private static double radius(double[][] group, double[] centre, Metric metric) {
        return Arrays.stream(group).mapToDouble(x -> distance(metric.point(x), centre)).average().orElseThrow();
    }

    private static int nearest(double[] point, double[][] centres) {
        int nearest = 0;
        for (int i = 1; i < centres.length; i++) {
            nearest = distance(point, centres[i]) < distance(point, centres[nearest]) ? i : nearest;
        }
        return nearest;
    }

    private static double distance(double[] one, double[] other) {
        return moa.clusterers.kmeanspm.Metric.distance(one, other);
    }
}
