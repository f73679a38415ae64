import com.google.gson.GsonBuilder;
import java.awt.Component;
import java.awt.Container;
import java.awt.Dialog;
import java.awt.Robot;
import java.awt.Window;
import java.io.File;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;
import javax.swing.AbstractButton;
import javax.swing.JComboBox;
import javax.swing.JFileChooser;
import javax.swing.JTable;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;
import javax.swing.table.DefaultTableModel;
import moa.evaluation.MeasureCollection;
import moa.gui.AbstractTabPanel;
import moa.gui.ClassOptionSelectionPanel;
import moa.gui.GUI;
import moa.gui.TaskManagerPanel;
import moa.gui.TaskTextViewerPanel;
import moa.gui.experimentertab.SummaryTab;
import moa.gui.experimentertab.SummaryViewer;
import moa.gui.experimentertab.TaskManagerTabPanel;
import org.jfree.chart.ChartPanel;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.data.xy.XYDataset;
import org.jfree.data.xy.XYZDataset;
import org.jfree.ui.Layer;

/**
 * Works MOA's GUI as a user would, and writes what it shows to FOLDER/seen.json, with screenshots.
 *
 * <p>Usage: Driver MAIN_CLASS FOLDER. With moa.gui.GUI, it only opens the window.
 */
public class Driver {
    static final Map<String, Object> seen = new LinkedHashMap<>();
    static final List<String> errors = new ArrayList<>();
    static File folder;
    static Window frame;

    public static void main(String[] arguments) throws Exception {
        folder = new File(arguments[1]);
        seen.put("errors", errors);
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> note(error));
        try {
            Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            until(() -> !showing(Window.class).isEmpty());
            seen.put("dialogs", ui(() -> showing(Dialog.class).stream().map(Dialog::getTitle).toArray()));
            frame = ui(() -> showing(Window.class).get(0));
            if (!arguments[0].equals(GUI.class.getName())) {
                continualTab();
                classificationTab();
                experimenter();
            }
        } catch (Throwable error) {
            note(error);
            screenshot("failure", frame);
        }
        String json = new GsonBuilder().serializeSpecialFloatingPointValues().create().toJson(seen);
        Files.writeString(new File(folder, "seen.json").toPath(), json);
        System.exit(0);
    }

    static void continualTab() throws Exception {
        Container tab = open("Continual");
        TaskManagerPanel tasks = one(tab, TaskManagerPanel.class);
        JTable list = one(tasks, JTable.class);
        JTable scores = find(tab, JTable.class, table -> "scores".equals(table.getName())).get(0);
        JTextArea messages = one(tab, JTextArea.class);
        screenshot("opened", frame);
        click(tasks, "Run");
        until(() -> column(scores, "Status").equals(List.of("completed")));
        seen.put("first", ui(() -> rows(scores)));
        click(tasks, "Delete");

        run(tasks, "EvaluateSCL -l (scl.Python -l ERR)");
        until(() -> messages.isShowing() && messages.getText().contains("failed"));
        seen.put("failure", ui(messages::getText));
        screenshot("failed", frame);
        click(tasks, "Delete");

        run(tasks, "EvaluateSCL -l scl.Naive -s (scl.Concepts -n 100000000)");
        until(() -> scores.getRowCount() == 1 && Long.parseLong(column(scores, "Rows").get(0)) > 1000);
        seen.put("running", ui(() -> rows(scores)));
        seen.put("runningCharts", ui(() -> charts(tab)));
        seen.put("workersRunning", ProcessHandle.current().children().count());
        click(tasks, "Pause");
        until(() -> column(scores, "Status").equals(List.of("paused")));
        click(tasks, "Cancel");
        until(() -> column(scores, "Status").equals(List.of("cancelled")));
        seen.put("workersCancelled", ProcessHandle.current().children().count());
        click(tasks, "Delete");

        run(tasks, "EvaluateSCL -l scl.ARF -s (scl.Scenario -n real)");
        run(tasks, "EvaluateSCL -l scl.ER -s (scl.Scenario -n real)");
        until(() -> column(scores, "Status").equals(List.of("completed", "completed")));
        seen.put("scores", ui(() -> rows(scores)));
        seen.put("charts", ui(() -> charts(tab)));
        screenshot("continual", frame);
        for (String kind : List.of("CSV", "PNG")) {
            SwingUtilities.invokeLater(button(tab, "Export " + kind)::doClick);
            JFileChooser chooser = one(dialog(1), JFileChooser.class);
            act(() -> chooser.setSelectedFile(new File(folder, "export")));
            act(chooser::approveSelection);
            until(new File(folder, kind.equals("CSV") ? "export-checkpoints.csv" : "export.png")::exists);
        }
        act(() -> list.setRowSelectionInterval(0, 0));
        seen.put("selected", ui(() -> column(scores, "Task")));

        run(tasks, "EvaluateSCL -l scl.FastSlow -p 20 -s (scl.Concepts -n 700 -t 100 -o 1,2,1"
                + " -c (generators.STAGGERGenerator -f 2,generators.STAGGERGenerator -f 3))");
        until(() -> column(scores, "Status").equals(List.of("completed", "completed")));
        seen.put("probed", ui(() -> rows(scores)));
        screenshot("probed", frame);

        run(tasks, Files.readString(new File(folder, "own-task.txt").toPath()));
        until(() -> column(scores, "Status").equals(List.of("completed", "completed", "completed")));
        seen.put("own", ui(() -> rows(scores)));
        screenshot("own", frame);
    }

    static void classificationTab() throws Exception {
        Container tab = open("Classification");
        TaskManagerPanel tasks = one(tab, TaskManagerPanel.class);
        act(() -> tasks.setTaskString("EvaluateSCL -l scl.Python"));
        SwingUtilities.invokeLater(button(tasks, "Configure")::doClick);
        Window task = dialog(1);
        seen.put("tasks", choices(task));
        screenshot("task", task);
        for (int option = 0; option < 2; option++) {
            SwingUtilities.invokeLater(find(task, AbstractButton.class, b -> "Edit".equals(b.getText())).get(option)::doClick);
            Window editor = dialog(2);
            seen.put(option == 0 ? "learners" : "streams", choices(editor));
            if (option == 0) {
                JComboBox<?> spec = find(editor, JComboBox.class, JComboBox::isEditable).get(0);
                seen.put("specs", ui(() -> items(spec)));
                act(() -> spec.getEditor().setItem("ER(memory_size=200, hidden=8)"));
                screenshot("learner", editor);
            }
            click(editor, "OK");
            until(() -> !editor.isShowing());
        }
        click(task, "OK");
        until(() -> !task.isShowing());
        seen.put("configured", ui(one(tasks, JTextField.class)::getText));

        run(tasks, "EvaluateSCL -l scl.ARF -s (scl.Concepts -n 4000)");
        TaskTextViewerPanel viewer = one(tab, TaskTextViewerPanel.class);
        MeasureCollection[] plotted = field(viewer, "acc1");
        until(() -> plotted[0].getNumberOfValues(1) == 12);
        seen.put("plottedKappa", ui(() -> plotted[0].getAllValues(1)));
        screenshot("classification", frame);
    }

    static void experimenter() throws Exception {
        Container tab = open("Experimenter");
        TaskManagerTabPanel panel = one(tab, TaskManagerTabPanel.class);
        SwingUtilities.invokeLater(Driver.<AbstractButton>field(panel, "jButtonTask")::doClick);
        Window chooser = dialog(1);
        JComboBox<?> box = field(one(chooser, ClassOptionSelectionPanel.class), "classChoiceBox");
        int ours = ui(() -> items(box).indexOf("class moa.gui.experimentertab.tasks.EvaluateSCL"));
        act(() -> box.setSelectedIndex(ours));
        click(chooser, "OK");
        until(() -> !chooser.isShowing());
        seen.put("experimenterTask", ui(Driver.<JTextField>field(panel, "jTextFieldTask")::getText));

        DefaultTableModel learners = field(panel, "algoritmModel");
        DefaultTableModel streams = field(panel, "streamModel");
        JTextField place = field(panel, "jTextFieldDir");
        act(() -> {
            learners.addRow(new Object[] {"moa.classifiers.scl.Python -l ERR", "Wrong"});
            learners.addRow(new Object[] {"moa.classifiers.scl.ARF", "ARF"});
            learners.addRow(new Object[] {"moa.classifiers.scl.ER", "ER"});
            streams.addRow(new Object[] {"scl.Concepts -n 1000", "SEA"});
            place.setText(new File(folder, "experiment").getPath());
        });
        declared(panel, "resultsPath").set(panel, place.getText());
        AbstractButton start = field(panel, "jButtonRun");
        act(start::doClick);
        until(start::isEnabled);

        SummaryTab summary = field(panel, "summary");
        JComboBox<?> measures = field(summary, "jComboBoxMeasure");
        act(() -> measures.setSelectedItem("final K_avg (percent)"));
        click(summary, "Add Measure");
        click(summary, "Show Summary");
        SummaryViewer viewer = ui(() -> showing(SummaryViewer.class).get(0));
        seen.put("summary", ui(() -> rows(viewer.tableSummary)));
        screenshot("summary", viewer);
    }

    static List<Object> charts(Container tab) {
        List<Object> charts = new ArrayList<>();
        for (ChartPanel panel : find(tab, ChartPanel.class, any -> true)) {
            XYPlot plot = panel.getChart().getXYPlot();
            XYDataset data = plot.getDataset();
            Map<Object, List<Double>> series = new LinkedHashMap<>();
            for (int s = 0; s < data.getSeriesCount(); s++) {
                List<Double> values = new ArrayList<>();
                for (int i = 0; i < data.getItemCount(s); i++) {
                    values.add(data instanceof XYZDataset ? ((XYZDataset) data).getZValue(s, i) : data.getYValue(s, i));
                }
                series.put(data.getSeriesKey(s), values);
            }
            List<Double> marks = new ArrayList<>();
            if (plot.getDomainMarkers(Layer.FOREGROUND) != null) {
                for (Object marker : plot.getDomainMarkers(Layer.FOREGROUND)) {
                    marks.add(((ValueMarker) marker).getValue());
                }
            }
            charts.add(Map.of(
                    "title", panel.getChart().getTitle().getText(),
                    "series", series,
                    "marks", marks,
                    "lowest", plot.getRangeAxis().getLowerBound()));
        }
        return charts;
    }

    static List<Map<String, String>> rows(JTable table) {
        List<Map<String, String>> rows = new ArrayList<>();
        for (int row = 0; row < table.getRowCount(); row++) {
            rows.add(new LinkedHashMap<>());
            for (int column = 0; column < table.getColumnCount(); column++) {
                rows.get(row).put(table.getColumnName(column), String.valueOf(table.getValueAt(row, column)));
            }
        }
        return rows;
    }

    static List<String> column(JTable table, String name) {
        return rows(table).stream().map(row -> row.get(name)).collect(Collectors.toList());
    }

    static List<String> choices(Window dialog) throws Exception {
        JComboBox<?> box = field(one(dialog, ClassOptionSelectionPanel.class), "classChoiceBox");
        return ui(() -> items(box));
    }

    static List<String> items(JComboBox<?> box) {
        List<String> items = new ArrayList<>();
        while (items.size() < box.getItemCount()) {
            items.add(box.getItemAt(items.size()).toString());
        }
        return items;
    }

    static Container open(String title) throws Exception {
        Container pages = one(frame, GUI.class);
        Object pane = field(pages, "pagePane");
        int count = (int) pane.getClass().getMethod("getPageCount").invoke(pane);
        for (int i = 0; i < count; i++) {
            if (title.equals(pane.getClass().getMethod("getTitleAt", int.class).invoke(pane, i))) {
                int page = i;
                ui(() -> pane.getClass().getMethod("setSelectedIndex", int.class).invoke(pane, page));
            }
        }
        return ui(() -> find(frame, AbstractTabPanel.class, tab -> tab.getTabTitle().equals(title)).get(0));
    }

    static void run(TaskManagerPanel tasks, String task) throws Exception {
        act(() -> tasks.setTaskString(task));
        click(tasks, "Run");
    }

    static AbstractButton button(Container parent, String text) {
        return find(parent, AbstractButton.class, button -> text.equals(button.getText())).get(0);
    }

    static void click(Container parent, String text) throws Exception {
        act(button(parent, text)::doClick);
    }

    /** The newest dialog, once so many are open. */
    static Window dialog(int count) throws Exception {
        until(() -> showing(Dialog.class).size() == count);
        return ui(() -> showing(Dialog.class).get(count - 1));
    }

    static <T extends Window> List<T> showing(Class<T> kind) {
        return List.of(Window.getWindows()).stream()
                .filter(window -> window.isShowing() && kind.isInstance(window))
                .map(kind::cast)
                .collect(Collectors.toList());
    }

    static <T> T one(Container parent, Class<T> kind) {
        return find(parent, kind, any -> true).get(0);
    }

    static <T> List<T> find(Container parent, Class<T> kind, Predicate<T> wanted) {
        List<T> found = new ArrayList<>();
        for (Component child : parent.getComponents()) {
            if (kind.isInstance(child) && wanted.test(kind.cast(child))) {
                found.add(kind.cast(child));
            }
            if (child instanceof Container) {
                found.addAll(find((Container) child, kind, wanted));
            }
        }
        return found;
    }

    static Field declared(Object owner, String name) throws Exception {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    @SuppressWarnings("unchecked")
    static <T> T field(Object owner, String name) throws Exception {
        return (T) declared(owner, name).get(owner);
    }

    static <T> T ui(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        SwingUtilities.invokeLater(task);
        return task.get(100, java.util.concurrent.TimeUnit.SECONDS);
    }

    static void act(Runnable work) throws Exception {
        ui(java.util.concurrent.Executors.callable(work));
    }

    static void until(Callable<Boolean> condition) throws Exception {
        for (int tries = 0; !ui(condition); tries++) {
            if (tries == 2000) {
                throw new IllegalStateException("It never happened.");
            }
            Thread.sleep(50);
        }
    }

    static void screenshot(String name, Window window) throws Exception {
        Robot robot = new Robot();
        robot.delay(500);
        ImageIO.write(robot.createScreenCapture(window.getBounds()), "png", new File(folder, name + ".png"));
    }

    static synchronized void note(Throwable error) {
        error.printStackTrace();
        errors.add(error.toString());
    }
}
