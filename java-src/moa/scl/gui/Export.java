package moa.scl.gui;

import com.opencsv.CSVWriter;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import moa.scl.Output;
import org.jfree.chart.ChartUtilities;

/** What the tab shows, as files. */
final class Export {
    private static final int WIDTH = 1200;
    private static final int HEIGHT = 360;
    private static final int MATRICES_ACROSS = 3;
    private static final int SCALE = 2;

    private Export() {}

    /** The table under the name chosen, and the curves and matrices beside it. */
    static Map<File, byte[]> csv(List<ShownRun> runs, File chosen) {
        List<Object[]> table = new ArrayList<>();
        List<Object[]> rolling = new ArrayList<>();
        List<Object[]> cells = new ArrayList<>();
        List<String> columns = ScoreTable.columns(runs);
        List<String> scores = runs.get(0).curveScores();
        table.add(columns.toArray());
        rolling.add(Stream.concat(Stream.of("task", "rows"), scores.stream()).toArray());
        cells.add(new Object[] {"task", "checkpoint", "rows", "concept", "seen", scores.get(0)});
        for (ShownRun run : runs) {
            table.add(columns.stream().map(ScoreTable.line(run)::get).toArray());
            Map<String, double[]> curve = run.record.curve;
            for (int i = 0; i < curve.get("rows").length; i++) {
                List<Object> line = new ArrayList<>(List.of(run.name, (long) curve.get("rows")[i]));
                for (String score : scores) {
                    line.add(curve.get("rolling_" + score)[i]);
                }
                rolling.add(line.toArray());
            }
            for (int i = 0; i < run.scores.matrix.length; i++) {
                for (int j = 0; j < run.record.concepts.size(); j++) {
                    cells.add(
                            new Object[] {
                                run.name,
                                i,
                                run.record.checkpoints.get(i).rows,
                                run.record.concepts.get(j),
                                run.scores.seen(i, j),
                                run.scores.matrix[i][j]
                            });
                }
            }
        }
        Map<File, byte[]> files = new LinkedHashMap<>();
        files.put(named(chosen, ".csv"), asCsv(table));
        files.put(named(chosen, "-rolling.csv"), asCsv(rolling));
        files.put(named(chosen, "-checkpoints.csv"), asCsv(cells));
        return files;
    }

    private static byte[] asCsv(List<Object[]> lines) {
        StringWriter text = new StringWriter();
        CSVWriter writer = new CSVWriter(text);
        for (Object[] line : lines) {
            writer.writeNext(Arrays.stream(line).map(Export::cell).toArray(String[]::new), false);
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Text that a spreadsheet would run as a formula gets an apostrophe before it. */
    private static String cell(Object value) {
        if (value == null || value.equals(Double.NaN)) {
            return "";
        }
        boolean risky = value instanceof String && ((String) value).matches("(?s) *[=+\\-@\t\r].*");
        return risky ? "'" + value : value.toString();
    }

    /** Both charts and every matrix, those scrolled out of sight too. */
    static Map<File, byte[]> png(List<ShownRun> runs, File chosen) {
        int bands = 1 + (runs.size() + MATRICES_ACROSS - 1) / MATRICES_ACROSS;
        BufferedImage image =
                new BufferedImage(SCALE * WIDTH, SCALE * HEIGHT * bands, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        canvas.setPaint(Color.WHITE);
        canvas.fillRect(0, 0, image.getWidth(), image.getHeight());
        canvas.scale(SCALE, SCALE);
        Charts.rolling(runs).draw(canvas, new Rectangle(0, 0, WIDTH / 2, HEIGHT));
        Charts.checkpoints(runs).draw(canvas, new Rectangle(WIDTH / 2, 0, WIDTH / 2, HEIGHT));
        int width = WIDTH / MATRICES_ACROSS;
        for (int i = 0; i < runs.size(); i++) {
            int top = HEIGHT * (1 + i / MATRICES_ACROSS);
            Charts.matrix(runs.get(i)).draw(canvas, new Rectangle(width * (i % MATRICES_ACROSS), top, width, HEIGHT));
        }
        canvas.dispose();
        File file = named(chosen, ".png");
        try {
            return Map.of(file, ChartUtilities.encodeAsPNG(image));
        } catch (IOException error) {
            throw Output.cannotWrite(file, error);
        }
    }

    private static File named(File chosen, String ending) {
        return new File(chosen.getPath().replaceFirst("(?i)\\.(csv|png)$", "") + ending);
    }
}
