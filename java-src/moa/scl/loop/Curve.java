package moa.scl.loop;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import moa.scl.score.Scoring;

/**
 * Evenly spaced points, and one at the end of each segment. Whenever the even ones pass a cap, the
 * spacing doubles and every other one goes.
 */
final class Curve implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MOST_POINTS = 2000;

    private static final class Point implements Serializable {
        private static final long serialVersionUID = 1L;

        long rows;
        double[] values;
        boolean endsSegment;
    }

    private final Scoring scoring;
    private final ArrayList<Point> points = new ArrayList<>();
    private long spacing;

    Curve(Scoring scoring, long spacing) {
        this.scoring = scoring;
        this.spacing = spacing;
    }

    void afterRow(long rows) {
        if (rows % spacing != 0) {
            return;
        }
        add(rows);
        if (rows / spacing > MOST_POINTS) {
            spacing *= 2;
            points.removeIf(point -> point.rows % spacing != 0 && !point.endsSegment);
        }
    }

    void atSegmentEnd(long rows) {
        if (points.isEmpty() || points.get(points.size() - 1).rows != rows) {
            add(rows);
        }
        points.get(points.size() - 1).endsSegment = true;
    }

    private void add(long rows) {
        Point point = new Point();
        point.rows = rows;
        point.values = scoring.curvePoint();
        points.add(point);
    }

    Map<String, double[]> columns() {
        List<String> names = scoring.curveNames();
        double[] rows = new double[points.size()];
        double[][] values = new double[names.size()][points.size()];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = points.get(i).rows;
            for (int column = 0; column < values.length; column++) {
                values[column][i] = points.get(i).values[column];
            }
        }
        Map<String, double[]> columns = new LinkedHashMap<>();
        columns.put("rows", rows);
        for (int column = 0; column < values.length; column++) {
            columns.put(names.get(column), values[column]);
        }
        return columns;
    }
}
