package moa.scl.pool;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import moa.core.GaussianEstimator;

/**
 * Which concept comes next, from counts of transitions (Chen, Koh and Riddle, 2016), and when, from
 * the lengths of past stays (Maslov, Pechenizkiy, Žliobaitė and Kärkkäinen, 2016).
 */
public final class Forecast implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final double LEAST_DEVIATION = 1;

    private final TreeMap<Integer, TreeMap<Integer, Integer>> transitions = new TreeMap<>();
    private final TreeMap<Integer, GaussianEstimator> stays = new TreeMap<>();
    private final GaussianEstimator allStays = new GaussianEstimator();
    private Integer present;
    private long since;

    /** A stay in this concept began at this row. */
    public void enter(int concept, long row) {
        if (present != null) {
            transitions.computeIfAbsent(present, key -> new TreeMap<>()).merge(concept, 1, Integer::sum);
            stays.computeIfAbsent(present, key -> new GaussianEstimator()).addObservation(row - since, 1);
            allStays.addObservation(row - since, 1);
        }
        present = concept;
        since = row;
    }

    /** Counts one concept's history as another's. A move between the two was no change. */
    public void merge(int gone, int into) {
        for (TreeMap<Integer, Integer> successors : transitions.values()) {
            if (successors.containsKey(gone)) {
                successors.merge(into, successors.get(gone), Integer::sum);
            }
        }
        TreeMap<Integer, Integer> own = transitions.computeIfAbsent(into, key -> new TreeMap<>());
        transitions.getOrDefault(gone, new TreeMap<>()).forEach((next, count) -> own.merge(next, count, Integer::sum));
        own.remove(into);
        if (stays.containsKey(gone)) {
            stays.computeIfAbsent(into, key -> new GaussianEstimator()).addObservations(stays.get(gone));
        }
        remove(gone);
    }

    public void remove(int concept) {
        transitions.remove(concept);
        transitions.values().forEach(successors -> successors.remove(concept));
        stays.remove(concept);
        present = Integer.valueOf(concept).equals(present) ? null : present;
    }

    /** The probability of each concept that has followed the present one; empty if none has. */
    public Map<Integer, Double> next() {
        Map<Integer, Double> next = new TreeMap<>();
        Map<Integer, Integer> counts = present == null ? Map.of() : transitions.getOrDefault(present, new TreeMap<>());
        double total = counts.values().stream().mapToInt(count -> count).sum();
        counts.forEach((concept, count) -> next.put(concept, count / total));
        return next;
    }

    /**
     * The row at which the present stay should end, and its standard deviation: from this concept's
     * stays if it has had two, or else from all. Empty until there have been two.
     */
    public double[] end() {
        GaussianEstimator own = present == null ? null : stays.get(present);
        GaussianEstimator lengths = own != null && own.getTotalWeightObserved() >= 2 ? own : allStays;
        if (present == null || lengths.getTotalWeightObserved() < 2) {
            return new double[0];
        }
        return new double[] {since + lengths.getMean(), Math.max(LEAST_DEVIATION, lengths.getStdDev())};
    }
}
