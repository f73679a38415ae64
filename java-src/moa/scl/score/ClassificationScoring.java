package moa.scl.score;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Scores of a classifier, beside those of the majority-class and no-change baselines. */
public final class ClassificationScoring implements Scoring {
    private static final long serialVersionUID = 1L;

    private static final List<String> CURVES =
            List.of(
                    "rolling_kappa", "rolling_accuracy",
                    "sliding_kappa", "sliding_accuracy",
                    "cumulative_kappa", "cumulative_accuracy",
                    "fading_kappa", "fading_accuracy");

    private final Window window;
    private final Window noChangeWindow;

    /** Twice as long as the others, for {@link WindowMajority}. */
    private final Window majorityWindow;

    private final double fadingFactor;
    private final Agreement cumulative = new Agreement();
    private final Agreement fading = new Agreement();

    // Each row outweighs the one before it, which fades the past without a pass over the classes.
    private double emphasis = 1;

    // The baselines know only the labels that the learner has had, so both abstain on the first row.
    private final Agreement revealed = new Agreement();
    private int majorityLabel = Confusion.ABSTAINED;
    private int lastLabel = Confusion.ABSTAINED;

    private Confusion learner;
    private Confusion majority;
    private Confusion noChange;
    private ErrorMarks errors;

    /** Rows scored in the segment of the latest prediction, even once the next has started. */
    private long rowsOfLatestSegment;

    ClassificationScoring(int window, double fadingFactor) {
        this.window = new Window(window);
        majorityWindow = new Window(2 * window);
        noChangeWindow = new Window(window);
        this.fadingFactor = fadingFactor;
    }

    @Override
    public double predictionOf(double[] vote) {
        return winner(vote);
    }

    /** The first class with the highest vote. An empty, all-zero or NaN vote abstains. */
    public static int winner(double[] vote) {
        int best = 0;
        boolean voted = false;
        for (int c = 0; c < vote.length; c++) {
            if (Double.isNaN(vote[c])) {
                return Confusion.ABSTAINED;
            }
            voted |= vote[c] != 0;
            if (vote[c] > vote[best]) {
                best = c;
            }
        }
        return voted ? best : Confusion.ABSTAINED;
    }

    @Override
    public boolean abstains(double[] vote) {
        return winner(vote) == Confusion.ABSTAINED;
    }

    @Override
    public Tally newTally() {
        return new Confusion();
    }

    @Override
    public void startSegment() {
        learner = new Confusion();
        majority = new Confusion();
        noChange = new Confusion();
        errors = new ErrorMarks();
    }

    @Override
    public void add(double trueClass, double predictedClass, double weight) {
        int label = (int) trueClass;
        int prediction = (int) predictedClass;
        learner.add(label, prediction, weight);
        majority.add(label, majorityLabel, weight);
        noChange.add(label, lastLabel, weight);
        errors.add(label != prediction);
        window.add(label, prediction, weight);
        majorityWindow.add(label, majorityLabel, weight);
        noChangeWindow.add(label, lastLabel, weight);
        rowsOfLatestSegment = errors.rows();
        cumulative.add(label, prediction, weight);

        emphasis /= fadingFactor;
        if (emphasis > 1e100) {
            fading.fade(1 / emphasis);
            emphasis = 1;
        }
        fading.add(label, prediction, weight * emphasis);
    }

    @Override
    public void reveal(double trueClass, double weight) {
        int label = (int) trueClass;
        revealed.add(label, label, weight);
        lastLabel = label;
        if (majorityLabel == Confusion.ABSTAINED || outnumbersMajority(label)) {
            majorityLabel = label;
        }
    }

    private boolean outnumbersMajority(int label) {
        double lead = revealed.weightOf(label) - revealed.weightOf(majorityLabel);
        return lead > 0 || lead == 0 && label < majorityLabel;
    }

    @Override
    public Map<String, double[][]> segmentCounts() {
        Map<String, double[][]> counts = new LinkedHashMap<>();
        counts.put("learner", learner.stored());
        counts.put("majority", majority.stored());
        counts.put("no_change", noChange.stored());
        counts.put("error_marks", errors.stored());
        return counts;
    }

    private static Agreement latest(Window of, long rows) {
        Agreement agreement = new Agreement();
        of.replay(rows, (label, prediction, weight) -> agreement.add((int) label, (int) prediction, weight));
        return agreement;
    }

    @Override
    public Map<String, Double> rollingScores() {
        Agreement rolling = latest(window, rowsOfLatestSegment);
        double ofNoChange = latest(noChangeWindow, rowsOfLatestSegment).accuracy();
        int rows = (int) Math.min(window.size(), rowsOfLatestSegment);
        double ofMajority = WindowMajority.accuracy(majorityWindow, window.size(), rows);
        Map<String, Double> scores = new LinkedHashMap<>();
        scores.put("classifications correct (percent)", 100 * rolling.accuracy());
        scores.put("Kappa Statistic (percent)", 100 * rolling.kappa());
        scores.put("Kappa Temporal Statistic (percent)", 100 * rolling.gainOver(ofNoChange));
        scores.put("Kappa M Statistic (percent)", 100 * rolling.gainOver(ofMajority));
        return scores;
    }

    @Override
    public List<String> curveNames() {
        return CURVES;
    }

    @Override
    public double[] curvePoint() {
        Agreement rolling = latest(window, errors.rows());
        Agreement sliding = latest(window, Long.MAX_VALUE);
        return new double[] {
            rolling.kappa(), rolling.accuracy(),
            sliding.kappa(), sliding.accuracy(),
            cumulative.kappa(), cumulative.accuracy(),
            fading.kappa(), fading.accuracy()
        };
    }
}
