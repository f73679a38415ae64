package moa.scl.gui;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.swing.table.AbstractTableModel;
import moa.scl.loop.Settings;
import moa.scl.task.ScoreMetric;

/** One line for each run that is shown. */
final class ScoreTable extends AbstractTableModel {
    private static final long serialVersionUID = 1L;

    private static final List<String> CLASSIFICATION =
            List.of(
                    "Task", "Stream", "Seed", "Learner seed", "Signals", "Batch", "Status", "Rows",
                    "Prequential kappa", "K_avg", "BWT", "Seconds");

    private transient List<ShownRun> runs = List.of();
    private transient List<String> columns = CLASSIFICATION;

    void show(List<ShownRun> shown) {
        boolean reshaped = !columns(shown).equals(columns);
        runs = shown;
        columns = columns(shown);
        if (reshaped) {
            fireTableStructureChanged();
        } else {
            fireTableDataChanged();
        }
    }

    /** Abstentions, recall, preprocessing and the schedule have columns if any of the runs has them. */
    static List<String> columns(List<ShownRun> runs) {
        Map<String, Object> all = new LinkedHashMap<>();
        runs.forEach(run -> all.putAll(line(run)));
        return runs.isEmpty() ? CLASSIFICATION : List.copyOf(all.keySet());
    }

    static Map<String, Object> line(ShownRun run) {
        Settings settings = run.record.settings;
        ScoreMetric metric = run.scores.metric;
        Map<String, Object> line = new LinkedHashMap<>();
        line.put("Task", run.name);
        line.put("Stream", settings.scenario);
        line.put("Seed", settings.seed);
        line.put("Learner seed", settings.learnerSeed);
        line.put("Signals", settings.signals);
        line.put("Batch", run.record.batchSize);
        line.put("Status", run.status);
        line.put("Rows", run.record.rows);
        line.put("Prequential " + metric.name, run.scores.prequential());
        line.put(metric.averageName, run.scores.average());
        line.put("BWT", run.scores.bwt());
        line.put("Seconds", run.record.seconds);
        if (run.record.abstained() > 0.01) {
            line.put("Abstained", String.format(Locale.ROOT, "%.1f%%", 100 * run.record.abstained()));
        }
        if (settings.probe > 0) {
            line.put("Recall " + metric.averageName, run.recall[0]);
            line.put("Recall BWT", run.recall[1]);
            line.put("1-NN floor", run.recall[2]);
            line.put("Untrained floor", run.recall[3]);
        }
        if (Boolean.TRUE.equals(settings.preprocess)) {
            line.put("Preprocess", "yes");
        }
        if (!run.schedule().isEmpty()) {
            line.put("Schedule", run.schedule());
        }
        return line;
    }

    @Override
    public int getRowCount() {
        return runs.size();
    }

    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public String getColumnName(int column) {
        return columns.get(column);
    }

    @Override
    public String getValueAt(int row, int column) {
        Object value = line(runs.get(row)).get(columns.get(column));
        if (value == null || value.equals(Double.NaN)) {
            return "n/a";
        }
        if (!(value instanceof Double)) {
            return value.toString();
        }
        // An error is in the target's unit, which may be tiny or vast.
        return String.format(Locale.ROOT, runs.get(row).scores.metric.isError() ? "%.4g" : "%.3f", value);
    }
}
