package moa.scl.task;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import moa.core.Measurement;
import moa.evaluation.LearningEvaluation;
import moa.evaluation.preview.LearningCurve;
import moa.scl.Output;
import moa.scl.loop.RunRecord;

/** The task's table: the columns that MOA's plot reads, then ours. */
public final class Table {
    private static final String ROWS = "learning evaluation instances";
    private static final double BYTE_SECONDS_PER_RAM_HOUR = 3600.0 * (1 << 30);

    public final LearningCurve curve = new LearningCurve(ROWS);

    private final File dump;
    private final List<List<Measurement>> usualColumns = new ArrayList<>();
    private double ramHours;
    private double seconds;

    /** @param dump a file to append each row to, or null */
    public Table(File dump) {
        this.dump = dump;
    }

    /** @param modelBytes null if the model cannot be measured */
    public void add(RunRecord record, Map<String, Double> rolling, Long modelBytes) {
        double bytes = modelBytes == null ? Double.NaN : modelBytes;
        ramHours += bytes * (record.seconds - seconds) / BYTE_SECONDS_PER_RAM_HOUR;
        seconds = record.seconds;
        List<Measurement> usual = new ArrayList<>(
                List.of(
                        new Measurement(ROWS, record.rows),
                        // MOA's name for a time that is not CPU time, which would miss the worker's.
                        new Measurement("evaluation time (seconds)", seconds),
                        new Measurement("model cost (RAM-Hours)", ramHours),
                        new Measurement("classified instances", record.rows)));
        rolling.forEach((name, value) -> usual.add(new Measurement(name, value)));
        usual.add(new Measurement("model training instances", record.labelsGiven));
        usual.add(new Measurement("model serialized size (bytes)", bytes));
        usualColumns.add(usual);
        List<Measurement> ours = scores(record);
        ours.add(new Measurement("checkpoints", record.checkpoints.size()));
        ours.add(new Measurement("abstentions", record.abstentions));
        ours.addAll(further(record));
        if (!record.isRegression()) {
            ours.add(new Measurement("positive class index", record.positive == null ? Double.NaN : record.positive));
        }
        curve.insertEntry(row(usual, ours));
        if (dump != null) {
            int entry = curve.numEntries() - 1;
            append((entry == 0 ? curve.headerToString() + "\n" : "") + curve.entryToString(entry) + "\n");
        }
    }

    /**
     * The finished table for the Experimenter. Its Summary takes a column's mean over the rows, or
     * rounds its last value to a whole number, and reads an undefined one as 0. So our scores are
     * their final values in every row, in percent unless they are of regression, and left out if undefined.
     */
    public void writeForSummary(RunRecord record, File file) {
        List<Measurement> finals = new ArrayList<>();
        List<Measurement> scores = scores(record);
        scores.addAll(further(record));
        for (Measurement score : scores) {
            if (!Double.isNaN(score.getValue())) {
                String name = "final " + score.getName();
                finals.add(
                        record.isRegression()
                                ? new Measurement(name, score.getValue())
                                : new Measurement(name + " (percent)", 100 * score.getValue()));
            }
        }
        finals.add(new Measurement("final abstained (percent)", 100 * record.abstained()));
        LearningCurve table = new LearningCurve(ROWS);
        usualColumns.forEach(usual -> table.insertEntry(row(usual, finals)));
        Output.replace(file, (table + "\n").getBytes(StandardCharsets.UTF_8));
    }

    private static List<Measurement> scores(RunRecord record) {
        Scores scores = new Scores(record);
        List<Measurement> all = record.isRegression() ? ofRegression(record) : ofClassification(scores);
        if (record.settings.probe > 0) {
            double[] recall = scores.recall();
            all.add(new Measurement("recall " + scores.metric.averageName, recall[0]));
            all.add(new Measurement("recall BWT", recall[1]));
            all.add(new Measurement("1-NN floor", recall[2]));
            all.add(new Measurement("untrained floor", recall[3]));
        }
        return all;
    }

    private static List<Measurement> further(RunRecord record) {
        List<Measurement> all = new ArrayList<>();
        if (!record.isRegression()) {
            all.add(new Measurement("average incremental accuracy", new Scores(record, ScoreMetric.ACCURACY).incremental()));
        }
        new Scores(record).pooled().forEach((name, value) -> all.add(new Measurement(name.replace('_', ' '), value)));
        return all;
    }

    private static List<Measurement> ofClassification(Scores scores) {
        return new ArrayList<>(
                List.of(
                        new Measurement("K_avg", scores.average()),
                        new Measurement("BWT", scores.bwt()),
                        new Measurement("prequential kappa", scores.prequential()),
                        new Measurement("ACC", scores.acc()),
                        new Measurement("forgetting", scores.forgetting()),
                        new Measurement("positive BWT", Math.max(scores.bwt(), 0)),
                        new Measurement("FWT", scores.fwt()),
                        new Measurement("next-concept kappa", scores.nextConcept()),
                        new Measurement("anytime accuracy", scores.anytimeAccuracy())));
    }

    private static List<Measurement> ofRegression(RunRecord record) {
        List<Measurement> all = new ArrayList<>();
        for (ScoreMetric metric : List.of(ScoreMetric.RMSE, ScoreMetric.MAE, ScoreMetric.R2)) {
            Scores scores = new Scores(record, metric);
            all.add(new Measurement(metric.averageName, scores.average()));
            all.add(new Measurement(metric == ScoreMetric.RMSE ? "BWT" : metric.name + " BWT", scores.bwt()));
            all.add(new Measurement("prequential " + metric.name, scores.prequential()));
        }
        return all;
    }

    private static LearningEvaluation row(List<Measurement> usual, List<Measurement> ours) {
        List<Measurement> all = new ArrayList<>(usual);
        all.addAll(ours);
        return new LearningEvaluation(all.toArray(Measurement[]::new));
    }

    private void append(String lines) {
        try {
            Files.writeString(dump.toPath(), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException error) {
            throw Output.cannotWrite(dump, error);
        }
    }
}
