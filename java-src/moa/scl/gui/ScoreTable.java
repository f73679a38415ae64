package moa.scl.gui;

import java.util.List;
import java.util.Locale;
import javax.swing.table.AbstractTableModel;

/** One line for each run that is shown. */
final class ScoreTable extends AbstractTableModel {
    private static final long serialVersionUID = 1L;

    static final List<String> COLUMNS =
            List.of(
                    "Task", "Stream", "Seed", "Learner seed", "Signals", "Batch", "Status", "Rows",
                    "Prequential kappa", "K_avg", "BWT", "Seconds");

    private transient List<ShownRun> runs = List.of();

    void show(List<ShownRun> shown) {
        runs = shown;
        fireTableDataChanged();
    }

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
            run.record.seconds
        };
    }

    @Override
    public int getRowCount() {
        return runs.size();
    }

    @Override
    public int getColumnCount() {
        return COLUMNS.size();
    }

    @Override
    public String getColumnName(int column) {
        return COLUMNS.get(column);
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
