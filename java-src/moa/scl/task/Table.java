package moa.scl.task;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import moa.core.Measurement;
import moa.evaluation.LearningEvaluation;
import moa.evaluation.preview.LearningCurve;
import moa.scl.Output;
import moa.scl.loop.RunRecord;

/** The task's table: the columns that MOA's plot and Experimenter read, then ours. */
public final class Table {
    private static final String ROWS = "learning evaluation instances";
    private static final double BYTE_SECONDS_PER_RAM_HOUR = 3600.0 * (1 << 30);

    public final LearningCurve curve = new LearningCurve(ROWS);

    private final File dump;
    private double ramHours;
    private double seconds;

    /** @param dump a file to append each row to, or null */
    public Table(File dump) {
        this.dump = dump;
    }

    /**
     * @param rolling accuracy, kappa, kappa-temporal and kappa-M
     * @param modelBytes null if the model cannot be measured
     */
    public void add(RunRecord record, double[] rolling, Long modelBytes) {
        double bytes = modelBytes == null ? Double.NaN : modelBytes;
        ramHours += bytes * (record.seconds - seconds) / BYTE_SECONDS_PER_RAM_HOUR;
        seconds = record.seconds;
        Scores scores = new Scores(record);
        Measurement[] row = {
            new Measurement(ROWS, record.rows),
            // MOA's name for a time that is not CPU time, which would miss the worker's.
            new Measurement("evaluation time (seconds)", seconds),
            new Measurement("model cost (RAM-Hours)", ramHours),
            new Measurement("classified instances", record.rows),
            new Measurement("classifications correct (percent)", 100 * rolling[0]),
            new Measurement("Kappa Statistic (percent)", 100 * rolling[1]),
            new Measurement("Kappa Temporal Statistic (percent)", 100 * rolling[2]),
            new Measurement("Kappa M Statistic (percent)", 100 * rolling[3]),
            new Measurement("model training instances", record.rows),
            new Measurement("model serialized size (bytes)", bytes),
            new Measurement("K_avg", scores.kAvg()),
            new Measurement("BWT", scores.bwt()),
            new Measurement("prequential kappa", scores.prequentialKappa()),
            new Measurement("ACC", scores.acc()),
            new Measurement("forgetting", scores.forgetting()),
            new Measurement("positive BWT", Math.max(scores.bwt(), 0)),
            new Measurement("FWT", scores.fwt()),
            new Measurement("next-concept kappa", scores.nextConceptKappa()),
            new Measurement("anytime accuracy", scores.anytimeAccuracy()),
            new Measurement("checkpoints", record.checkpoints.size()),
            new Measurement("abstentions", record.abstentions)
        };
        curve.insertEntry(new LearningEvaluation(row));
        if (dump != null) {
            int entry = curve.numEntries() - 1;
            append((entry == 0 ? curve.headerToString() + "\n" : "") + curve.entryToString(entry) + "\n");
        }
    }

    private void append(String lines) {
        try {
            Files.writeString(dump.toPath(), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException error) {
            throw Output.cannotWrite(dump, error);
        }
    }
}
