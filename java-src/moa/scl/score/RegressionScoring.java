package moa.scl.score;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import moa.scl.Mistake;
import moa.scl.source.Row;

/** Scores of a regressor, beside those of the mean, no-change and seasonal baselines. */
public final class RegressionScoring implements Scoring {
    private static final long serialVersionUID = 1L;

    private static final String[] PREDICTORS = {"learner", "mean", "no_change", "seasonal"};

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

    /** Null without a season. */
    private Errors seasonal;

    private boolean bySeries;

    /** One for each baseline. Like the blocks, null in a run that an earlier release began. */
    private Window[] baselineWindows;

    private Blocks blocks;
    private long rows;

    /** Rows scored in the segment of the latest prediction, even once the next has started. */
    private long rowsOfLatestSegment;

    RegressionScoring(int window, double fadingFactor) {
        this.window = new Window(window);
        this.fadingFactor = fadingFactor;
    }

    @Override
    public void begin(String positive, boolean bySeries, boolean seasonal) {
        this.bySeries = bySeries;
        this.seasonal = seasonal ? new Errors() : null;
        baselineWindows = new Window[seasonal ? 3 : 2];
        Arrays.setAll(baselineWindows, baseline -> new Window(window.size()));
        blocks = new Blocks(PREDICTORS, newBlock());
    }

    private Sums[] newBlock() {
        Sums[] block = new Sums[1 + baselineWindows.length];
        Arrays.setAll(block, predictor -> new Errors());
        return block;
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
        seasonal = seasonal == null ? null : new Errors();
        rows = 0;
    }

    @Override
    public double[] known() {
        return new double[] {revealed.mean(), lastLabel};
    }

    @Override
    public void add(Row row, double[] vote, double[] known) {
        double meanLabel = known[0];
        double label = row.label();
        double weight = row.weight();
        double prediction = abstains(vote) ? meanLabel : valueOf(vote);
        double previous = bySeries && !Double.isNaN(row.previous) ? row.previous : known[1];
        double seasonAgo = Double.isNaN(row.seasonal) ? previous : row.seasonal;
        if (Math.abs(label) > LARGEST) {
            throw new Mistake("A label is " + label + ", beyond the limit of 1e100. Rescale the target, or mark it missing.");
        }
        learner.add(label, prediction, weight);
        mean.add(label, meanLabel, weight);
        noChange.add(label, previous, weight);
        if (seasonal != null) {
            seasonal.add(label, seasonAgo, weight);
        }
        if (labels >= FIRST_LABELS) {
            started.add(label, prediction, weight);
        }
        window.add(label, prediction, weight);
        rowsOfLatestSegment = ++rows;
        cumulative.add(label, prediction, weight);
        fading.fade(fadingFactor);
        fading.add(label, prediction, weight);
        if (blocks != null) {
            ((Errors) blocks.open()[0]).add(label, prediction, weight);
            double[] baselines = {meanLabel, previous, seasonAgo};
            for (int i = 0; i < baselineWindows.length; i++) {
                baselineWindows[i].add(label, baselines[i], weight);
                ((Errors) blocks.open()[1 + i]).add(label, baselines[i], weight);
            }
            if (blocks.fills()) {
                blocks.close(newBlock());
            }
        }
    }

    @Override
    public void reveal(double label, double weight) {
        revealed.add(label, label, weight);
        lastLabel = label;
        labels++;
    }

    @Override
    public void inherit(Scoring scoring) {
        RegressionScoring earlier = (RegressionScoring) scoring;
        revealed.absorb(earlier.revealed);
        lastLabel = earlier.lastLabel;
        labels = earlier.labels;
    }

    @Override
    public Map<String, double[][]> segmentCounts() {
        Map<String, double[][]> counts = new LinkedHashMap<>();
        counts.put("learner", learner.stored());
        counts.put("mean", mean.stored());
        counts.put("no_change", noChange.stored());
        counts.put("started", started.stored());
        if (seasonal != null) {
            counts.put("seasonal", seasonal.stored());
        }
        return counts;
    }

    private static Errors latest(Window of, long count) {
        Errors errors = new Errors();
        of.replay(count, errors::add);
        return errors;
    }

    @Override
    public Map<String, Double> rollingScores() {
        Errors rolling = latest(window, rowsOfLatestSegment);
        Map<String, Double> scores = new LinkedHashMap<>();
        scores.put("mean absolute error", rolling.mae());
        scores.put("root mean squared error", rolling.rmse());
        scores.put("coefficient of determination", rolling.r2());
        return scores;
    }

    @Override
    public Map<String, double[]> blocks() {
        return blocks == null ? null : blocks.columns(blocks.open(), this::blank, null);
    }

    private Sheet blank() {
        return new Sheet(blocks != null, Sheet.NO_CLASS);
    }

    @Override
    public Sheet curvePoint() {
        Sheet sheet = blank();
        Errors sliding = latest(window, Long.MAX_VALUE);
        (rows < window.size() ? latest(window, rows) : sliding).write(sheet.of("rolling"));
        sliding.write(sheet.of("sliding"));
        cumulative.write(sheet.of("cumulative"));
        fading.write(sheet.of("fading"));
        for (int i = 0; sheet.full && i < baselineWindows.length; i++) {
            latest(baselineWindows[i], rows).write(sheet.ofBaseline(PREDICTORS[1 + i]));
        }
        return sheet;
    }
}
