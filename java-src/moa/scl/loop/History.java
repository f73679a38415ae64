package moa.scl.loop;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import moa.scl.Mistake;
import moa.scl.source.Row;

/**
 * The target's past, from which lags and baselines are read. It is told of each row as it passes,
 * and of a label only when that arrives, so it has nothing to leak.
 */
public final class History implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MOST_SERIES = 1_000_000;

    /** The seasonal baseline goes back so many seasons for a label. */
    private static final int SEASONS = 8;

    private final Span[] lags;
    private final String by;
    private final long step;
    private final HashMap<Double, Series> series = new HashMap<>();

    /** For each lag, the streamed rows that had it. */
    private final long[] present;

    /** Null without a seasonal baseline. */
    private Span season;

    private boolean closed;
    private long rows;
    private long mostRows;
    private long longest;

    private History(Settings settings) {
        lags = settings.lags == null ? new Span[0] : settings.lags;
        by = settings.by;
        step = settings.step;
        present = new long[lags.length];
        reachBack(settings.seasonLength);
    }

    /** Null if the run needs none. */
    static History of(Settings settings) {
        boolean needed = settings.lags != null || settings.seasonLength != null || settings.by != null;
        return needed ? new History(settings) : null;
    }

    private void reachBack(Span given) {
        season = given;
        mostRows = season == null ? 0 : SEASONS * season.rows;
        longest = season == null ? 0 : SEASONS * season.microseconds;
        for (Span lag : lags) {
            mostRows = Math.max(mostRows, lag.rows);
            longest = Math.max(longest, lag.microseconds);
        }
    }

    /** Gives a streamed row its lags and its baselines' predictions, and returns its place in its series. */
    long admit(Row row) {
        Series own = seriesOf(row);
        double[] values = lagsOf(row, own, 0);
        row.setLags(values);
        rows++;
        for (int i = 0; i < values.length; i++) {
            present[i] += Double.isNaN(values[i]) ? 0 : 1;
        }
        row.previous = own.latest;
        row.seasonal = Double.NaN;
        for (int i = 1; season != null && i <= SEASONS && Double.isNaN(row.seasonal); i++) {
            row.seasonal = before(own, own.end(), timeOf(row, own), season, i);
        }
        row.seasonal = Double.isNaN(row.seasonal) ? own.latest : row.seasonal;
        return add(row, own);
    }

    /** A row whose label never arrives. Returns the lags that it had. */
    double[] pass(Row row) {
        Series own = seriesOf(row);
        double[] values = lagsOf(row, own, 0);
        add(row, own);
        return values;
    }

    void arrives(Row row, long place) {
        seriesOf(row).label(place, row.label());
    }

    /** After the run: a row comes with its label. */
    void learn(Row row) {
        Series own = seriesOf(row);
        row.setLags(asInRun(lagsOf(row, own, 0)));
        long place = own.placeOf(row.time, row.label());
        place = place < 0 ? add(row, own) : place;
        if (row.counts()) {
            own.label(place, row.label());
        }
    }

    /** After the run: gives lags to rows that follow each other, and changes nothing. */
    final class Reader {
        private final Map<Double, Integer> passed = new HashMap<>();

        /** @return whether the row lacks a lag that most rows of the run had */
        boolean fill(Row row) {
            Series own = series.getOrDefault(row.series, new Series());
            double[] values = asInRun(lagsOf(row, own, passed.getOrDefault(row.series, 0)));
            if (follows(row, own)) {
                passed.merge(row.series, 1, Integer::sum);
            }
            row.setLags(values);
            boolean lacks = false;
            for (int i = 0; i < values.length; i++) {
                lacks |= Double.isNaN(values[i]) && 2 * present[i] > rows;
            }
            return lacks;
        }
    }

    /** A learner that never had a lag must not get it now. */
    private double[] asInRun(double[] values) {
        Arrays.setAll(values, i -> present[i] == 0 ? Double.NaN : values[i]);
        return values;
    }

    private double[] lagsOf(Row row, Series own, long passed) {
        long time = timeOf(row, own);
        long place = follows(row, own) ? own.end() + passed : own.after(time - 1);
        double[] values = new double[lags.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = before(own, place, time, lags[i], 1);
        }
        return values;
    }

    /** In a run, each row is a new one. */
    private boolean follows(Row row, Series own) {
        return !closed || own.isFollowedBy(row.time);
    }

    private double before(Series own, long place, long time, Span span, int times) {
        if (span.rows > 0) {
            return own.labelAt(place - times * span.rows);
        }
        return own.labelBy(time - times * span.microseconds, step > 0 ? step : span.microseconds);
    }

    private long add(Row row, Series own) {
        long time = timeOf(row, own);
        return own.add(time, mostRows, longest > 0 ? time - longest : Long.MAX_VALUE);
    }

    /** A row without a time comes after all others. */
    private static long timeOf(Row row, Series own) {
        return Double.isNaN(row.time) ? own.latestTime() : Span.microsecondsOf(row.time);
    }

    private Series seriesOf(Row row) {
        Series own = series.computeIfAbsent(row.series, key -> new Series());
        if (series.size() > MOST_SERIES) {
            throw new Mistake(
                    "The column '" + by + "' has more than 1,000,000 values, which is the limit for series."
                            + " Is it an id of single rows? Name a column whose values recur.");
        }
        return own;
    }

    /** Ends the run, and says which lags were of little use in it. */
    List<String> close() {
        closed = true;
        reachBack(null);
        List<String> notes = new ArrayList<>();
        for (int i = 0; i < lags.length; i++) {
            if (2 * present[i] < rows) {
                notes.add(
                        "The lag " + lags[i].text + " was missing in " + 100 * (rows - present[i]) / rows
                                + "% of the rows, as no label from then had arrived. Choose lags that are"
                                + " longer than the labels' delay, and shorter than the stream.");
            }
        }
        return notes;
    }
}
