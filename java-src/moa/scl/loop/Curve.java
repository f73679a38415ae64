package moa.scl.loop;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import moa.scl.learner.Trusting;
import moa.scl.score.Scoring;
import moa.scl.score.Sheet;

/**
 * Evenly spaced points, and one at the end of each segment. Whenever the even ones pass a cap, the
 * spacing doubles and every other one goes.
 */
final class Curve implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MOST_POINTS = 2000;

    /** Points from one to the next that has even the scores that are slow to compute. */
    private static final int MAJOR_EVERY = 16;

    private static final class Point implements Serializable {
        private static final long serialVersionUID = 1L;

        long rows;
        double[] values;
        boolean endsSegment;

        /** Of its last row, in the user's data. */
        long number;

        double time;

        /** In the order of the experts that were known by then; null if the learner told of none. */
        double[] trust;
    }

    private final Scoring scoring;
    private final ArrayList<Point> points = new ArrayList<>();
    private long spacing;

    /** Any point's, for the names of its values. */
    private transient Sheet sheet;

    /** Null until the learner tells of one. */
    private ArrayList<String> experts;

    /** Null unless the learner has experts. */
    transient Trusting trusting;

    Curve(Scoring scoring, long spacing) {
        this.scoring = scoring;
        this.spacing = spacing;
    }

    void afterRow(long rows, Places places) {
        if (rows % spacing != 0) {
            return;
        }
        add(rows, places, rows / spacing % MAJOR_EVERY == 0);
        if (rows / spacing > MOST_POINTS) {
            spacing *= 2;
            points.removeIf(point -> point.rows % spacing != 0 && !point.endsSegment);
        }
    }

    void atSegmentEnd(long rows, Places places) {
        if (!points.isEmpty() && points.get(points.size() - 1).rows == rows) {
            points.remove(points.size() - 1);
        }
        add(rows, places, true);
        points.get(points.size() - 1).endsSegment = true;
    }

    private void add(long rows, Places places, boolean major) {
        scoring.beforePoint(major);
        sheet = scoring.curvePoint();
        Point point = new Point();
        point.rows = rows;
        point.values = sheet.values();
        if (places != null) {
            point.number = places.numberAt(rows - 1);
            point.time = places.timeAt(rows - 1);
        }
        point.trust = trusting == null ? null : byExpert(trusting.trust());
        points.add(point);
    }

    private double[] byExpert(Map<String, Double> shares) {
        if (shares == null || shares.isEmpty()) {
            return null;
        }
        experts = experts == null ? new ArrayList<>() : experts;
        shares.keySet().stream().filter(name -> !experts.contains(name)).forEachOrdered(experts::add);
        return experts.stream().mapToDouble(name -> shares.getOrDefault(name, 0.0)).toArray();
    }

    /** A column for each expert, or null. */
    Map<String, double[]> trust() {
        if (experts == null) {
            return null;
        }
        Map<String, double[]> columns = new LinkedHashMap<>();
        for (String name : experts) {
            int i = columns.size();
            columns.put(name, column(point -> point.trust == null ? Double.NaN : i < point.trust.length ? point.trust[i] : 0));
        }
        return columns;
    }

    /** @param places null if the rows are no user's */
    Map<String, double[]> columns(Places places) {
        Map<String, double[]> columns = new LinkedHashMap<>();
        columns.put("rows", column(point -> point.rows));
        if (places != null) {
            columns.put("file_row", column(point -> point.number));
        }
        if (places != null && places.timed) {
            columns.put("time", column(point -> point.time));
        }
        sheet = sheet == null ? scoring.curvePoint() : sheet;
        List<double[]> lines = points.stream().map(point -> point.values).collect(Collectors.toList());
        columns.putAll(sheet.columns(lines, scoring.positive()));
        return columns;
    }

    private double[] column(ToDoubleFunction<Point> value) {
        return points.stream().mapToDouble(value).toArray();
    }
}
