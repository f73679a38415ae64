package moa.scl.task;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moa.scl.loop.RunRecord;
import moa.scl.score.Agreement;

/**
 * The scores that MOA shows, from a run's counts. Python computes its own from the same counts,
 * since results must open without Java; a test holds the two equal.
 */
public final class Scores {
    /** Kappa of each checkpoint on each concept. */
    public final double[][] kappa;

    private final RunRecord record;
    private final Function<RunRecord.Checkpoint, double[][][]> tallies;

    /** For each checkpoint and concept, the checkpoint that ended its latest segment, or -1. */
    private final int[][] last;

    public Scores(RunRecord record) {
        this(record, checkpoint -> checkpoint.counts);
    }

    private Scores(RunRecord record, Function<RunRecord.Checkpoint, double[][][]> tallies) {
        this.record = record;
        this.tallies = tallies;
        kappa = matrix(record.checkpoints, Agreement::kappa);
        last = new int[kappa.length][];
        int[] latest = new int[record.concepts.size()];
        Arrays.fill(latest, -1);
        for (int i = 0; i < last.length; i++) {
            latest[own(i)] = i;
            last[i] = latest.clone();
        }
    }

    /** Recall K_avg and BWT, and the K_avg of the 1-NN floor and the untrained one. */
    public double[] recall() {
        Scores probed = new Scores(record, checkpoint -> checkpoint.recall == null ? new double[0][][] : checkpoint.recall);
        return new double[] {probed.kAvg(), probed.bwt(), floor("nearest_neighbour"), floor("untrained")};
    }

    private double floor(String name) {
        double[][][] floor = record.floors == null ? new double[0][][] : record.floors.get(name).toArray(double[][][]::new);
        return new Scores(record, checkpoint -> floor).kAvg();
    }

    private double[][] matrix(List<RunRecord.Checkpoint> taken, ToDoubleFunction<Agreement> metric) {
        double[][] matrix = new double[taken.size()][record.concepts.size()];
        for (int i = 0; i < matrix.length; i++) {
            double[][][] counts = tallies.apply(taken.get(i));
            Arrays.setAll(
                    matrix[i],
                    j -> metric.applyAsDouble(Agreement.of(j < counts.length ? counts[j] : null)));
        }
        return matrix;
    }

    private int own(int checkpoint) {
        return record.segments.get(checkpoint).concept;
    }

    private IntStream checkpoints() {
        return IntStream.range(0, kappa.length);
    }

    private IntStream concepts(int checkpoint, boolean seen) {
        return IntStream.range(0, last[checkpoint].length).filter(j -> last[checkpoint][j] >= 0 == seen);
    }

    private IntStream earlier(int checkpoint) {
        return concepts(checkpoint, true).filter(j -> j != own(checkpoint));
    }

    private double meanKappa(boolean seen) {
        return mean(checkpoints().boxed().flatMapToDouble(i -> concepts(i, seen).mapToDouble(j -> kappa[i][j])));
    }

    public double prequentialKappa() {
        return mean(record.segments.stream().mapToDouble(s -> Agreement.of(s.counts.get("learner")).kappa()));
    }

    public double kAvg() {
        return meanKappa(true);
    }

    public double fwt() {
        return meanKappa(false);
    }

    public double bwt() {
        return mean(
                checkpoints()
                        .boxed()
                        .flatMapToDouble(i -> earlier(i).mapToDouble(j -> kappa[i][j] - kappa[last[i][j]][j])));
    }

    /** Mean kappa over the concepts seen by this checkpoint. */
    public double averageAt(int checkpoint) {
        return mean(concepts(checkpoint, true).mapToDouble(j -> kappa[checkpoint][j]));
    }

    public boolean seen(int checkpoint, int concept) {
        return last[checkpoint][concept] >= 0;
    }

    /** Mean accuracy over seen concepts at the latest checkpoint. */
    public double acc() {
        int end = kappa.length - 1;
        if (end < 0) {
            return Double.NaN;
        }
        double[] accuracy = matrix(record.checkpoints.subList(end, end + 1), Agreement::accuracy)[0];
        return mean(concepts(end, true).mapToDouble(j -> accuracy[j]));
    }

    public double forgetting() {
        int end = kappa.length - 1;
        return end < 0 ? Double.NaN : mean(earlier(end).mapToDouble(j -> bestBefore(end, j) - kappa[end][j]));
    }

    private double bestBefore(int checkpoint, int concept) {
        return defined(IntStream.range(0, checkpoint).mapToDouble(i -> kappa[i][concept])).max().orElse(Double.NaN);
    }

    public double nextConceptKappa() {
        return mean(checkpoints().filter(i -> i + 1 < record.segments.size()).mapToDouble(i -> kappa[i][own(i + 1)]));
    }

    public double anytimeAccuracy() {
        double[][] accuracy = matrix(record.anytimeCheckpoints, Agreement::accuracy);
        return mean(Arrays.stream(accuracy).mapToDouble(row -> mean(Arrays.stream(row))));
    }

    /** Why scores are missing, and what else their reader should know. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(record.notes);
        int end = kappa.length - 1;
        double[][][] counts = end < 0 ? new double[0][][] : record.checkpoints.get(end).counts;
        for (int j = 0; j < counts.length; j++) {
            if (counts[j] != null && Double.isNaN(kappa[end][j])) {
                String fault = counts[j].length == 0 ? "no held-out rows" : "held-out rows of one class only";
                warnings.add(
                        "Concept '" + record.concepts.get(j) + "' has " + fault
                                + ": its kappa is undefined and left out of means.");
            }
        }
        double[][][] recall = end < 0 ? null : record.checkpoints.get(end).recall;
        for (int j = 0; recall != null && j < recall.length; j++) {
            if (!Double.isNaN(kappa[end][j]) && Double.isNaN(Agreement.of(recall[j]).kappa())) {
                warnings.add(
                        "The probe leaves too few held-out rows of concept '" + record.concepts.get(j)
                                + "': its recall is undefined and left out of means.");
            }
        }
        return warnings;
    }

    private static DoubleStream defined(DoubleStream values) {
        return values.filter(value -> !Double.isNaN(value));
    }

    private static double mean(DoubleStream values) {
        return defined(values).average().orElse(Double.NaN);
    }
}
