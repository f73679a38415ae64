package moa.scl.gui;

import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.FlowLayout;
import java.awt.GridLayout;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import javax.swing.Box;
import javax.swing.JButton;
import javax.swing.JFileChooser;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.JTextArea;
import javax.swing.table.DefaultTableCellRenderer;
import moa.scl.Mistake;
import moa.scl.Output;
import org.jfree.chart.ChartPanel;
import org.jfree.chart.JFreeChart;

/** The selected runs side by side: their scores, curves and matrices. */
final class Comparison extends JPanel {
    private static final long serialVersionUID = 1L;

    private static final int MATRIX_WIDTH = 390;
    private static final int[] WIDTHS = {140, 100, 44, 98, 84, 48, 80, 62, 134, 80, 64, 68};
    private static final int FURTHER_WIDTH = 124;
    private static final int SCHEDULE_WIDTH = 220;
    private static final int MOST_LINES_IN_VIEW = 5;

    private final ScoreTable scores = new ScoreTable();
    private final JTable table = new JTable(scores);
    private final JTextArea messages = new JTextArea(5, 0);
    private final JScrollPane messagePane = new JScrollPane(messages);
    private final ChartPanel rolling = panel(null);
    private final ChartPanel checkpoints = panel(null);
    private final Box matrices = Box.createHorizontalBox();
    private final JButton csv = new JButton("Export CSV");
    private final JButton png = new JButton("Export PNG");
    private transient List<ShownRun> runs;
    private transient List<String> sized;

    Comparison() {
        super(new BorderLayout());
        table.setName("scores");
        ((DefaultTableCellRenderer) table.getDefaultRenderer(Object.class)).putClientProperty("html.disable", true);
        messages.setName("messages");
        messages.setEditable(false);
        messages.setLineWrap(true);
        messages.setWrapStyleWord(true);
        JPanel top = new JPanel(new BorderLayout());
        top.add(new JScrollPane(table), BorderLayout.CENTER);
        top.add(messagePane, BorderLayout.SOUTH);

        JPanel curves = new JPanel(new GridLayout(1, 2));
        curves.add(rolling);
        curves.add(checkpoints);
        JScrollPane strip = new JScrollPane(matrices);
        strip.getViewport().setBackground(Color.WHITE);
        strip.getHorizontalScrollBar().setUnitIncrement(20);
        JPanel charts = new JPanel(new GridLayout(2, 1));
        charts.add(curves);
        charts.add(strip);

        csv.addActionListener(event -> export(Export::csv));
        png.addActionListener(event -> export(Export::png));
        JPanel buttons = new JPanel(new FlowLayout(FlowLayout.RIGHT));
        buttons.add(csv);
        buttons.add(png);

        add(top, BorderLayout.NORTH);
        add(charts, BorderLayout.CENTER);
        add(buttons, BorderLayout.SOUTH);
        show(List.of(), List.of());
    }

    void show(List<ShownRun> shown, List<String> remarks) {
        runs = shown;
        scores.show(shown);
        if (!ScoreTable.columns(shown).equals(sized)) {
            sized = ScoreTable.columns(shown);
            // With further columns, fitting them all in would cut the numbers short.
            boolean wide = sized.size() > WIDTHS.length;
            table.setAutoResizeMode(wide ? JTable.AUTO_RESIZE_OFF : JTable.AUTO_RESIZE_SUBSEQUENT_COLUMNS);
            for (int i = 0; i < sized.size(); i++) {
                int further = sized.get(i).equals("Schedule") ? SCHEDULE_WIDTH : FURTHER_WIDTH;
                table.getColumnModel().getColumn(i).setPreferredWidth(i < WIDTHS.length ? WIDTHS[i] : further);
            }
        }
        int lines = Math.max(1, Math.min(MOST_LINES_IN_VIEW, shown.size()));
        table.setPreferredScrollableViewportSize(new Dimension(0, lines * table.getRowHeight()));
        String text = String.join("\n", remarks);
        if (!text.equals(messages.getText())) {
            messages.setText(text);
            messages.setCaretPosition(0);
        }
        messagePane.setVisible(!remarks.isEmpty());
        rolling.setChart(Charts.rolling(shown));
        checkpoints.setChart(Charts.checkpoints(shown));
        matrices.removeAll();
        for (ShownRun run : shown) {
            ChartPanel matrix = panel(Charts.matrix(run));
            matrix.setPreferredSize(new Dimension(MATRIX_WIDTH, 0));
            matrix.setMaximumSize(new Dimension(MATRIX_WIDTH * 3 / 2, Short.MAX_VALUE));
            matrices.add(matrix);
        }
        csv.setEnabled(!shown.isEmpty());
        png.setEnabled(!shown.isEmpty());
        revalidate();
        repaint();
    }

    private static ChartPanel panel(JFreeChart chart) {
        ChartPanel panel = new ChartPanel(chart, false);
        // Outside these sizes a chart is stretched, text and all.
        panel.setMinimumDrawWidth(0);
        panel.setMinimumDrawHeight(0);
        panel.setMaximumDrawWidth(Integer.MAX_VALUE);
        panel.setMaximumDrawHeight(Integer.MAX_VALUE);
        return panel;
    }

    private void export(BiFunction<List<ShownRun>, File, Map<File, byte[]>> format) {
        JFileChooser chooser = new JFileChooser(new File("").getAbsoluteFile());
        if (chooser.showSaveDialog(this) != JFileChooser.APPROVE_OPTION) {
            return;
        }
        try {
            Map<File, byte[]> files = format.apply(runs, chooser.getSelectedFile());
            String existing =
                    files.keySet().stream().filter(File::exists).map(File::getName).collect(Collectors.joining(", "));
            if (existing.isEmpty() || confirmed("Replace " + existing + "?")) {
                files.forEach(Output::replace);
            }
        } catch (Mistake mistake) {
            JOptionPane.showMessageDialog(this, mistake.getMessage(), "Export", JOptionPane.ERROR_MESSAGE);
        }
    }

    private boolean confirmed(String question) {
        return JOptionPane.showConfirmDialog(this, question, "Export", JOptionPane.YES_NO_OPTION)
                == JOptionPane.YES_OPTION;
    }
}
