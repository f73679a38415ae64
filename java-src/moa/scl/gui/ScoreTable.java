package moa.scl.gui;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.swing.table.AbstractTableModel;

/** One line for each run that is shown. */
final class ScoreTable extends AbstractTableModel {
    private static final long serialVersionUID = 1L;

    private static final List<String> RECALL = List.of("Recall K_avg", "Recall BWT", "1-NN floor", "Untrained floor");

    private static final List<String> COLUMNS =
            List.of(
                    "Task", "Stream", "Seed", "Learner seed", "Signals", "Batch", "Status", "Rows",
                    "Prequential kappa", "K_avg", "BWT", "Seconds");

    private transient List<ShownRun> runs = List.of();

    void show(List<ShownRun> shown) {
        boolean reshaped = probed(shown) != probed(runs);
        runs = shown;
        if (reshaped) {
            fireTableStructureChanged();
        } else {
            fireTableDataChanged();
        }
    }

    private static boolean probed(List<ShownRun> runs) {
        return runs.stream().anyMatch(run -> run.record.settings.probe > 0);
    }

    /** Recall has columns if any of the runs has a probe. */
    static List<String> columns(List<ShownRun> runs) {
        List<String> columns = new ArrayList<>(COLUMNS);
        columns.addAll(probed(runs) ? RECALL : List.of());
        return columns;
    }

    /** A value for every column that there can be. */
    static Object[] line(ShownRun run) {
        return new Object[] {
            run.name,
            run.record.settings.scenario,
            run.record.settings.seed,
            run.record.settings.learnerSeed,
            run.record.settings.signals,
            run.record.batchSize,
            run.status,
            run.record.rows,
            run.scores.prequentialKappa(),
            run.scores.kAvg(),
            run.scores.bwt(),
            run.record.seconds,
            run.recall[0],
            run.recall[1],
            run.recall[2],
            run.recall[3]
        };
    }

    @Override
    public int getRowCount() {
        return runs.size();
    }

    @Override
    public int getColumnCount() {
        return columns(runs).size();
    }

    @Override
    public String getColumnName(int column) {
        return columns(runs).get(column);
    }

    @Override
    public String getValueAt(int row, int column) {
        Object value = line(runs.get(row))[column];
        if (value == null || value.equals(Double.NaN)) {
            return "n/a";
        }
        return value instanceof Double ? String.format(Locale.ROOT, "%.3f", value) : value.toString();
    }
}
