package moa.scl.score;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import moa.scl.Mistake;

/** Scores of a regressor, beside those of the mean and no-change baselines. */
public final class RegressionScoring implements Scoring {
    private static final long serialVersionUID = 1L;

    private static final List<String> CURVES =
            List.of(
                    "rolling_rmse", "rolling_mae", "rolling_r2",
                    "sliding_rmse", "sliding_mae", "sliding_r2",
                    "cumulative_rmse", "cumulative_mae", "cumulative_r2",
                    "fading_rmse", "fading_mae", "fading_r2");

    /** Beyond this, squares and their sums could overflow. */
    private static final double LARGEST = 1e100;

    /** Until it has had so many labels, a learner may not even know their size. */
    private static final int FIRST_LABELS = 10;

    private final Window window;
    private final double fadingFactor;
    private final Errors cumulative = new Errors();
    private final Errors fading = new Errors();

    // The baselines know only the labels that the learner has had, so both say 0 on the first row.
    private final Errors revealed = new Errors();
    private double lastLabel;
    private long labels;

    private Errors learner;
    private Errors mean;
    private Errors noChange;

    /** The learner's, once it has had its first labels. */
    private Errors started;

    private long rows;

    /** Rows scored in the segment of the latest prediction, even once the next has started. */
    private long rowsOfLatestSegment;

    RegressionScoring(int window, double fadingFactor) {
        this.window = new Window(window);
        this.fadingFactor = fadingFactor;
    }

    /** The number in a vote, or NaN if it has none. */
    public static double valueOf(double[] vote) {
        return vote == null || vote.length == 0 ? Double.NaN : Math.max(-LARGEST, Math.min(LARGEST, vote[0]));
    }

    @Override
    public double predictionOf(double[] vote) {
        return abstains(vote) ? revealed.mean() : valueOf(vote);
    }

    @Override
    public boolean abstains(double[] vote) {
        return Double.isNaN(valueOf(vote));
    }

    @Override
    public Tally newTally() {
        return new Errors();
    }

    @Override
    public void startSegment() {
        learner = new Errors();
        mean = new Errors();
        noChange = new Errors();
        started = new Errors();
        rows = 0;
    }

    @Override
    public void add(double label, double prediction, double weight) {
        if (Math.abs(label) > LARGEST) {
            throw new Mistake("A label is " + label + ", beyond the limit of 1e100. Rescale the target, or mark it missing.");
        }
        learner.add(label, prediction, weight);
        mean.add(label, revealed.mean(), weight);
        noChange.add(label, lastLabel, weight);
        if (labels >= FIRST_LABELS) {
            started.add(label, prediction, weight);
        }
        window.add(label, prediction, weight);
        rowsOfLatestSegment = ++rows;
        cumulative.add(label, prediction, weight);
        fading.fade(fadingFactor);
        fading.add(label, prediction, weight);
    }

    @Override
    public void reveal(double label, double weight) {
        revealed.add(label, label, weight);
        lastLabel = label;
        labels++;
    }

    @Override
    public Map<String, double[][]> segmentCounts() {
        Map<String, double[][]> counts = new LinkedHashMap<>();
        counts.put("learner", learner.stored());
        counts.put("mean", mean.stored());
        counts.put("no_change", noChange.stored());
        counts.put("started", started.stored());
        return counts;
    }

    private Errors latest(long count) {
        Errors errors = new Errors();
        window.replay(count, errors::add);
        return errors;
    }

    @Override
    public Map<String, Double> rollingScores() {
        Errors rolling = latest(rowsOfLatestSegment);
        Map<String, Double> scores = new LinkedHashMap<>();
        scores.put("mean absolute error", rolling.mae());
        scores.put("root mean squared error", rolling.rmse());
        scores.put("coefficient of determination", rolling.r2());
        return scores;
    }

    @Override
    public List<String> curveNames() {
        return CURVES;
    }

    @Override
    public double[] curvePoint() {
        Errors rolling = latest(rows);
        Errors sliding = latest(Long.MAX_VALUE);
        return new double[] {
            rolling.rmse(), rolling.mae(), rolling.r2(),
            sliding.rmse(), sliding.mae(), sliding.r2(),
            cumulative.rmse(), cumulative.mae(), cumulative.r2(),
            fading.rmse(), fading.mae(), fading.r2()
        };
    }
}
