package moa.scl.gui;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.geom.Ellipse2D;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import moa.scl.task.ScoreMetric;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.annotations.XYLineAnnotation;
import org.jfree.chart.annotations.XYTextAnnotation;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.block.BlockBorder;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.LookupPaintScale;
import org.jfree.chart.renderer.xy.XYBlockRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.title.PaintScaleLegend;
import org.jfree.data.xy.DefaultXYZDataset;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;
import org.jfree.ui.RectangleEdge;

/** The tab's charts. */
final class Charts {
    private static final Font TITLE = new Font(Font.SANS_SERIF, Font.BOLD, 13);
    private static final Font CELL = new Font(Font.SANS_SERIF, Font.PLAIN, 10);
    private static final int RED = 0xB2182B;
    private static final int BLUE = 0x2166AC;
    private static final int MOST_LABELLED_CELLS = 8;

    private Charts() {}

    static JFreeChart rolling(List<ShownRun> runs) {
        XYSeriesCollection data = new XYSeriesCollection();
        for (ShownRun run : runs) {
            XYSeries series = new XYSeries(ShownRun.shortened(run.name, 50), false);
            double[] rows = run.record.curve.get("rows");
            long[] boundaries = run.boundaries();
            for (int i = 0; i < rows.length; i++) {
                series.add(rows[i], run.record.curve.get("rolling_" + run.curveScores().get(0))[i]);
                if (Arrays.binarySearch(boundaries, (long) rows[i]) >= 0) {
                    series.add(rows[i], Double.NaN); // a gap, since the window starts again
                }
            }
            data.addSeries(series);
        }
        String key = runs.stream().anyMatch(run -> run.record.events != null) ? "; ticks: alarms" : "";
        JFreeChart chart = lines("Rolling " + metric(runs).name, "Rows streamed (dashed: boundaries" + key + ")", runs, data, false);
        markAlarms(chart.getXYPlot(), runs);
        chart.getXYPlot().getDomainAxis().setUpperMargin(0.03);
        markBoundaries(chart.getXYPlot(), runs);
        return chart;
    }

    /** Along the foot of the chart, a lane for each run that has any. */
    private static void markAlarms(XYPlot plot, List<ShownRun> runs) {
        double lane = plot.getRangeAxis().getRange().getLength() / 25;
        double foot = plot.getRangeAxis().getLowerBound();
        for (ShownRun run : runs) {
            for (long row : run.alarms()) {
                plot.addAnnotation(new XYLineAnnotation(row, foot, row, foot + lane, stroke(1.2f, 0), run.colour), false);
            }
            foot += run.alarms().length > 0 ? lane : 0;
        }
    }

    /** In grey where all runs so far agree on them, and otherwise in each run's colour. */
    private static void markBoundaries(XYPlot plot, List<ShownRun> runs) {
        long[] most = {};
        for (ShownRun run : runs) {
            most = run.boundaries().length > most.length ? run.boundaries() : most;
        }
        boolean shared = true;
        for (ShownRun run : runs) {
            long[] own = run.boundaries();
            shared &= Arrays.equals(own, Arrays.copyOf(most, own.length));
        }
        if (shared) {
            mark(plot, most, Color.GRAY);
        } else {
            runs.forEach(run -> mark(plot, run.boundaries(), run.colour));
        }
    }

    private static void mark(XYPlot plot, long[] rows, Color colour) {
        for (long row : rows) {
            plot.addDomainMarker(new ValueMarker(row, colour, stroke(1, 1)));
        }
    }

    static JFreeChart checkpoints(List<ShownRun> runs) {
        XYSeriesCollection data = new XYSeriesCollection();
        int most = 1;
        for (ShownRun run : runs) {
            XYSeries series = new XYSeries(ShownRun.shortened(run.name, 50));
            for (int i = 0; i < run.scores.matrix.length; i++) {
                series.add(i + 1, run.scores.averageAt(i));
            }
            most = Math.max(most, series.getItemCount());
            data.addSeries(series);
        }
        JFreeChart chart = lines("Mean " + metric(runs).name + " over seen concepts", "Segments finished", runs, data, true);
        chart.getXYPlot().getDomainAxis().setRange(0.7, most + 0.3);
        return chart;
    }

    private static JFreeChart lines(
            String title, String across, List<ShownRun> runs, XYSeriesCollection data, boolean dots) {
        XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(true, dots);
        renderer.setDrawSeriesLineAsPath(true);
        double lowest = 0;
        for (int i = 0; i < runs.size(); i++) {
            renderer.setSeriesPaint(i, runs.get(i).colour);
            renderer.setSeriesStroke(i, stroke(1.6f, runs.get(i).round));
            renderer.setSeriesShape(i, new Ellipse2D.Double(-3, -3, 6, 6));
            double own = data.getSeries(i).getMinY();
            lowest = own < lowest ? own : lowest;
        }
        NumberAxis score = new NumberAxis(heading(metric(runs)));
        if (!metric(runs).isError()) {
            score.setRange(lowest - 0.12, 1.05);
        }
        XYPlot plot = new XYPlot(data, wholeNumbers(across), score, renderer);
        plot.setRangeZeroBaselineVisible(true);
        plot.setDomainGridlinesVisible(false);
        plot.setNoDataMessage(runs.isEmpty() ? "Run a task, or select some above" : "Nothing yet");
        JFreeChart chart = chart(title, plot, true);
        chart.getLegend().setFrame(BlockBorder.NONE);
        return chart;
    }

    static JFreeChart matrix(ShownRun run) {
        double[][] scores = run.scores.matrix;
        boolean errors = run.scores.metric.isError();
        double most = Arrays.stream(scores).flatMapToDouble(Arrays::stream).filter(v -> v > 0).max().orElse(1);
        LookupPaintScale scale = errors ? scale(0, most, 0, RED) : scale(-1, 1, RED, BLUE);
        int concepts = run.record.concepts.size();
        boolean labelled = Math.max(scores.length, concepts) <= MOST_LABELLED_CELLS;

        XYBlockRenderer renderer = new XYBlockRenderer();
        renderer.setPaintScale(scale);
        XYPlot plot = new XYPlot(null, conceptAxis(run, labelled), wholeNumbers("Segments finished"), renderer);
        plot.getRangeAxis().setRange(0.5, Math.max(1, scores.length) + 0.5);
        plot.getRangeAxis().setInverted(true);
        plot.setDomainGridlinesVisible(false);
        plot.setRangeGridlinesVisible(false);
        plot.setNoDataMessage("No checkpoint yet");

        double[][] cells = new double[3][scores.length * concepts];
        for (int cell = 0; cell < cells[0].length; cell++) {
            int row = cell / concepts;
            int column = cell % concepts;
            double value = scores[row][column];
            cells[0][cell] = column;
            cells[1][cell] = row + 1;
            cells[2][cell] = Double.isNaN(value) ? Double.MAX_VALUE : value;
            if (labelled) {
                String text = Double.isNaN(value) ? "n/a" : String.format(Locale.ROOT, errors ? "%.3g" : "%.2f", value);
                XYTextAnnotation label = new XYTextAnnotation(text, column, row + 1);
                label.setFont(CELL);
                label.setPaint(Math.abs(value) > 0.75 * scale.getUpperBound() ? Color.WHITE : Color.BLACK);
                plot.addAnnotation(label);
            }
        }
        DefaultXYZDataset data = new DefaultXYZDataset();
        data.addSeries("scores", cells);
        plot.setDataset(data);

        JFreeChart chart = chart(ShownRun.shortened(run.name, 40), plot, false);
        PaintScaleLegend legend = new PaintScaleLegend(scale, new NumberAxis(heading(run.scores.metric) + " on held-out rows"));
        legend.setPosition(RectangleEdge.RIGHT);
        legend.setStripWidth(10);
        legend.setMargin(8, 4, 8, 4);
        chart.addSubtitle(legend);
        return chart;
    }

    private static NumberAxis conceptAxis(ShownRun run, boolean named) {
        NumberAxis axis = wholeNumbers("Concept, from 0");
        if (named) {
            String[] names =
                    run.record.concepts.stream().map(name -> ShownRun.shortened(name, 16)).toArray(String[]::new);
            SymbolAxis symbols = new SymbolAxis(null, names);
            symbols.setGridBandsVisible(false);
            symbols.setVerticalTickLabels(true);
            axis = symbols;
        }
        axis.setRange(-0.5, Math.max(1, run.record.concepts.size()) - 0.5);
        return axis;
    }

    private static ScoreMetric metric(List<ShownRun> runs) {
        return runs.isEmpty() ? ScoreMetric.KAPPA : runs.get(0).scores.metric;
    }

    private static String heading(ScoreMetric metric) {
        return metric == ScoreMetric.KAPPA ? "Kappa" : metric.name;
    }

    /** White at 0, and a colour at each end; grey for what lies outside, which is the undefined. */
    private static LookupPaintScale scale(double least, double most, int below, int above) {
        LookupPaintScale scale = new LookupPaintScale(least, most, Color.LIGHT_GRAY);
        for (int step = least < 0 ? -50 : 0; step <= 50; step++) {
            Color end = new Color(step < 0 ? below : above);
            float share = Math.abs(step) / 50f;
            float[] rgb = end.getRGBColorComponents(null);
            for (int i = 0; i < rgb.length; i++) {
                rgb[i] = 1 - share * (1 - rgb[i]);
            }
            scale.add(most * step / 50, new Color(rgb[0], rgb[1], rgb[2]));
        }
        return scale;
    }

    private static NumberAxis wholeNumbers(String label) {
        NumberAxis axis = new NumberAxis(label);
        axis.setStandardTickUnits(NumberAxis.createIntegerTickUnits());
        return axis;
    }

    private static BasicStroke stroke(float width, int dashing) {
        float[] dashes = dashing == 0 ? null : new float[] {2f + 2 * dashing, 4f};
        return new BasicStroke(width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashes, 0);
    }

    private static JFreeChart chart(String title, XYPlot plot, boolean legend) {
        JFreeChart chart = new JFreeChart(title, TITLE, plot, legend);
        chart.setBackgroundPaint(Color.WHITE);
        return chart;
    }
}
