package moa.scl.task;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moa.scl.loop.RunRecord;
import moa.scl.score.Pooled;

/**
 * The scores that MOA shows, from a run's counts. Python computes its own from the same counts,
 * since results must open without Java; a test holds the two equal.
 */
public final class Scores {
    public final ScoreMetric metric;

    /** The score of each checkpoint on each concept. */
    public final double[][] matrix;

    private final RunRecord record;
    private final Function<RunRecord.Checkpoint, double[][][]> tallies;

    /** For each checkpoint and concept, the checkpoint that ended its latest segment, or -1. */
    private final int[][] last;

    /** On kappa; for regression, on RMSE. */
    public Scores(RunRecord record) {
        this(record, record.isRegression() ? ScoreMetric.RMSE : ScoreMetric.KAPPA);
    }

    Scores(RunRecord record, ScoreMetric metric) {
        this(record, metric, checkpoint -> checkpoint.counts);
    }

    private Scores(RunRecord record, ScoreMetric metric, Function<RunRecord.Checkpoint, double[][][]> tallies) {
        this.record = record;
        this.tallies = tallies;
        this.metric = metric;
        matrix = scored(record.checkpoints, metric);
        last = new int[matrix.length][];
        int[] latest = new int[record.concepts.size()];
        Arrays.fill(latest, -1);
        for (int i = 0; i < last.length; i++) {
            latest[own(i)] = i;
            last[i] = latest.clone();
        }
    }

    /** The average and BWT of recall, and the average of the 1-NN floor and the untrained one. */
    public double[] recall() {
        Scores probed = new Scores(record, metric, checkpoint -> checkpoint.recall == null ? new double[0][][] : checkpoint.recall);
        return new double[] {probed.average(), probed.bwt(), floor("nearest_neighbour"), floor("untrained")};
    }

    private double floor(String name) {
        double[][][] floor = record.floors == null ? new double[0][][] : record.floors.get(name).toArray(double[][][]::new);
        return new Scores(record, metric, checkpoint -> floor).average();
    }

    private double[][] scored(List<RunRecord.Checkpoint> taken, ScoreMetric by) {
        double[][] scored = new double[taken.size()][record.concepts.size()];
        for (int i = 0; i < scored.length; i++) {
            double[][][] counts = tallies.apply(taken.get(i));
            Arrays.setAll(scored[i], j -> by.of(j < counts.length ? counts[j] : null));
        }
        return scored;
    }

    private int own(int checkpoint) {
        return record.segments.get(checkpoint).concept;
    }

    private IntStream checkpoints() {
        return IntStream.range(0, matrix.length);
    }

    private IntStream concepts(int checkpoint, boolean seen) {
        return IntStream.range(0, last[checkpoint].length).filter(j -> last[checkpoint][j] >= 0 == seen);
    }

    private IntStream earlier(int checkpoint) {
        return concepts(checkpoint, true).filter(j -> j != own(checkpoint));
    }

    private double meanOver(boolean seen) {
        return mean(checkpoints().boxed().flatMapToDouble(i -> concepts(i, seen).mapToDouble(j -> matrix[i][j])));
    }

    public double prequential() {
        return mean(record.segments.stream().mapToDouble(s -> metric.of(s.counts.get("learner"))));
    }

    /** On kappa, K_avg. */
    public double average() {
        return meanOver(true);
    }

    public double fwt() {
        return meanOver(false);
    }

    /** Negative for forgetting, whichever way the metric points. */
    public double bwt() {
        return mean(
                checkpoints()
                        .boxed()
                        .flatMapToDouble(i -> earlier(i).mapToDouble(j -> metric.gain(matrix[last[i][j]][j], matrix[i][j]))));
    }

    /** The mean over the concepts seen by this checkpoint. */
    public double averageAt(int checkpoint) {
        return mean(concepts(checkpoint, true).mapToDouble(j -> matrix[checkpoint][j]));
    }

    public boolean seen(int checkpoint, int concept) {
        return last[checkpoint][concept] >= 0;
    }

    /** Mean accuracy over seen concepts at the latest checkpoint. */
    public double acc() {
        int end = matrix.length - 1;
        if (end < 0) {
            return Double.NaN;
        }
        double[] accuracy = scored(record.checkpoints.subList(end, end + 1), ScoreMetric.ACCURACY)[0];
        return mean(concepts(end, true).mapToDouble(j -> accuracy[j]));
    }

    /** The mean over checkpoints of the mean over the concepts seen by then. */
    public double incremental() {
        return mean(checkpoints().mapToDouble(this::averageAt));
    }

    /** The scores of all test-then-train predictions, by their names in a study. */
    public Map<String, Double> pooled() {
        List<Map<String, double[][]>> counts = record.segments.stream().map(s -> s.counts).collect(Collectors.toList());
        return record.isRegression()
                ? Pooled.ofNumbers(counts)
                : Pooled.ofClasses(counts, record.areas, record.classes.size(), record.positive);
    }

    /** For a metric on which more is better. */
    public double forgetting() {
        int end = matrix.length - 1;
        return end < 0 ? Double.NaN : mean(earlier(end).mapToDouble(j -> bestBefore(end, j) - matrix[end][j]));
    }

    private double bestBefore(int checkpoint, int concept) {
        return defined(IntStream.range(0, checkpoint).mapToDouble(i -> matrix[i][concept])).max().orElse(Double.NaN);
    }

    public double nextConcept() {
        return mean(checkpoints().filter(i -> i + 1 < record.segments.size()).mapToDouble(i -> matrix[i][own(i + 1)]));
    }

    public double anytimeAccuracy() {
        double[][] accuracy = scored(record.anytimeCheckpoints, ScoreMetric.ACCURACY);
        return mean(Arrays.stream(accuracy).mapToDouble(row -> mean(Arrays.stream(row))));
    }

    /** Why scores are missing, and what else their reader should know. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(record.notes);
        int end = matrix.length - 1;
        double[][][] counts = end < 0 ? new double[0][][] : record.checkpoints.get(end).counts;
        for (int j = 0; j < counts.length; j++) {
            if (counts[j] != null && Double.isNaN(matrix[end][j])) {
                String fault = counts[j].length == 0 ? "no held-out rows" : "held-out rows of one class only";
                warnings.add(
                        "Concept '" + record.concepts.get(j) + "' has " + fault
                                + ": its " + metric.name + " is undefined and left out of means.");
            }
        }
        double[][][] recall = end < 0 ? null : record.checkpoints.get(end).recall;
        for (int j = 0; recall != null && j < recall.length; j++) {
            if (!Double.isNaN(matrix[end][j]) && Double.isNaN(metric.of(recall[j]))) {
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
