package moa.scl.gui;

import java.awt.BorderLayout;
import java.awt.Dimension;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import javax.swing.JSplitPane;
import javax.swing.Timer;
import moa.gui.AbstractTabPanel;
import moa.gui.TaskManagerPanel;
import moa.options.OptionHandler;
import moa.scl.Failure;
import moa.scl.Heap;
import moa.scl.loop.RunRecord;
import moa.tasks.EvaluateSCL;
import moa.tasks.FailedTaskReport;
import moa.tasks.MainTask;
import moa.tasks.Task;
import moa.tasks.TaskThread;

/** MOA's list of tasks, above a comparison of those that are selected in it. */
public final class ContinualTab extends AbstractTabPanel {
    private static final long serialVersionUID = 1L;

    private static final String FIRST_TASK = "EvaluateSCL -l scl.ARF -s (scl.Concepts -o 1,2,3,1)";

    private final Comparison comparison = new Comparison();
    private final transient Map<TaskThread, Integer> numbers = new WeakHashMap<>();
    private final Tasks tasks = new Tasks();
    private int started;

    /** What is on show, so that charts are redrawn, and their zoom lost, only on a change. */
    private transient List<Object> shownState = List.of();

    public ContinualTab() {
        setLayout(new BorderLayout());
        tasks.setTaskString(FIRST_TASK, false);
        tasks.setMinimumSize(new Dimension(0, 160));
        comparison.setMinimumSize(new Dimension(0, 0));
        JSplitPane split = new JSplitPane(JSplitPane.VERTICAL_SPLIT, tasks, comparison);
        split.setDividerLocation(160);
        add(split);
        new Timer(TaskManagerPanel.MILLISECS_BETWEEN_REFRESH, event -> refresh()).start();
    }

    @Override
    public String getTabTitle() {
        return "Continual";
    }

    @Override
    public String getDescription() {
        return "Adaptation and forgetting, side by side";
    }

    private void refresh() {
        TaskThread[] selected = tasks.getSelectedTasks();
        Arrays.sort(selected, Comparator.comparing(numbers::get));
        List<Object> state = new ArrayList<>();
        for (TaskThread thread : selected) {
            // The status first: a task that has ended has published its last record.
            state.addAll(Arrays.asList(thread.getCurrentStatusString(), recordOf(thread), thread.getFinalResult()));
        }
        if (state.equals(shownState)) {
            return;
        }
        shownState = state;
        List<ShownRun> runs = new ArrayList<>();
        List<String> remarks = new ArrayList<>();
        for (TaskThread thread : selected) {
            describe(thread, runs, remarks);
        }
        comparison.show(runs, remarks);
    }

    private void describe(TaskThread thread, List<ShownRun> runs, List<String> remarks) {
        int number = numbers.get(thread);
        String status = thread.getCurrentStatusString();
        if (thread.getFinalResult() instanceof FailedTaskReport) {
            Throwable reason = ((FailedTaskReport) thread.getFinalResult()).getFailureReason();
            String cause = reason instanceof Failure ? reason.getMessage() : reason.toString();
            remarks.add("#" + number + " failed: " + Objects.toString(Heap.advice(reason), cause));
        }
        RunRecord record = recordOf(thread);
        if (record != null && !runs.isEmpty() && record.isRegression() != runs.get(0).record.isRegression()) {
            remarks.add("#" + number + " has another kind of target, and so other scores. Select it without the others.");
        } else if (record != null) {
            ShownRun run = new ShownRun(number, runs.size(), status, record);
            runs.add(run);
            run.scores.warnings().forEach(warning -> remarks.add("#" + number + ": " + warning));
        } else if (!(thread.getTask() instanceof EvaluateSCL)) {
            remarks.add("#" + number + " is not EvaluateSCL. The Classification tab shows other tasks.");
        }
    }

    private static RunRecord recordOf(TaskThread thread) {
        return thread.getTask() instanceof EvaluateSCL ? ((EvaluateSCL) thread.getTask()).record() : null;
    }

    private final class Tasks extends TaskManagerPanel {
        private static final long serialVersionUID = 1L;

        /** A new task joins the selection, so that running two compares them. */
        @Override
        public void runTask(Task task) {
            int[] selected = taskTable.getSelectedRows();
            TaskThread thread = new TaskThread(task);
            numbers.put(thread, ++started);
            taskList.add(0, thread);
            taskTableModel.fireTableDataChanged();
            taskTable.setRowSelectionInterval(0, 0);
            for (int row : selected) {
                taskTable.addRowSelectionInterval(row + 1, row + 1);
            }
            thread.start();
        }

        @Override
        public void taskSelectionChanged() {
            TaskThread[] selected = getSelectedTasks();
            if (selected.length == 1) {
                setTaskString(((OptionHandler) selected[0].getTask()).getCLICreationString(MainTask.class));
            }
            refresh();
        }
    }
}
