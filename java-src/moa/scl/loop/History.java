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
    private final Span season;

    /** Whether its run has ended. A model that began empty had none, and its history stays open. */
    private boolean closed;

    private long rows;
    private long mostRows;
    private long longest;

    private History(Settings settings) {
        lags = settings.lags == null ? new Span[0] : settings.lags;
        by = settings.by;
        step = settings.step;
        present = new long[lags.length];
        season = settings.seasonLength;
        mostRows = season == null ? 0 : SEASONS * season.rows;
        longest = season == null ? 0 : SEASONS * season.microseconds;
        for (Span lag : lags) {
            mostRows = Math.max(mostRows, lag.rows);
            longest = Math.max(longest, lag.microseconds);
        }
    }

    /** Null if the run needs none. */
    public static History of(Settings settings) {
        boolean needed = settings.lags != null || settings.seasonLength != null || settings.by != null;
        return needed ? new History(settings) : null;
    }

    boolean hasSeries() {
        return by != null;
    }

    boolean hasSeason() {
        return season != null;
    }

    /** Makes a new row the latest of its series, and returns its ticket there. */
    long admit(Row row) {
        return enter(row, describe(row));
    }

    /** Gives a new row its lags and its baselines' predictions, and returns the lags. */
    double[] describe(Row row) {
        Series own = seriesOf(row);
        double[] values = asInRun(lagsOf(row, own, 0, true));
        row.setLags(values);
        row.previous = own.latest;
        row.seasonal = Double.NaN;
        boolean seasonal = season != null && (season.rows > 0 || !Double.isNaN(row.time));
        for (int i = 1; seasonal && i <= SEASONS && Double.isNaN(row.seasonal); i++) {
            row.seasonal = before(own, placeOf(row, own, 0, true), timeOf(row, own), season, i);
        }
        row.seasonal = Double.isNaN(row.seasonal) ? own.latest : row.seasonal;
        return values;
    }

    /** The second half of {@link #admit}. */
    long enter(Row row, double[] values) {
        rows += closed ? 0 : 1;
        for (int i = 0; !closed && i < values.length; i++) {
            present[i] += Double.isNaN(values[i]) ? 0 : 1;
        }
        return add(row, seriesOf(row));
    }

    /** A row whose label never arrives. Returns the lags that it had. */
    double[] pass(Row row) {
        Series own = seriesOf(row);
        double[] values = lagsOf(row, own, 0, true);
        add(row, own);
        return values;
    }

    void arrives(Row row, long ticket) {
        seriesOf(row).label(ticket, row.label());
    }

    /** In a model: a row comes with its label. */
    void learn(Row row) {
        Series own = seriesOf(row);
        long ticket = own.ticketOf(row.time, row.label(), closed);
        double[] values = asInRun(lagsOf(row, own, 0, !closed && ticket < 0));
        row.setLags(values);
        ticket = ticket < 0 ? enter(row, values) : ticket;
        if (row.counts()) {
            own.label(ticket, row.label());
        }
    }

    /** In a model: gives lags to rows that follow each other, and changes nothing. */
    final class Reader {
        private final Map<Double, Integer> passed = new HashMap<>();

        /** @return whether the row lacks a lag that most rows of the run had */
        boolean fill(Row row) {
            Series own = series.getOrDefault(row.series, new Series());
            double[] values = asInRun(lagsOf(row, own, passed.getOrDefault(row.series, 0), !closed));
            if (own.isFollowedBy(row.time, !closed)) {
                passed.merge(row.series, 1, Integer::sum);
            }
            row.setLags(values);
            return lacksUsual(values);
        }
    }

    /** Whether a lag is missing that most rows of the run had. */
    boolean lacksUsual(double[] values) {
        boolean lacks = false;
        for (int i = 0; closed && i < values.length; i++) {
            lacks |= Double.isNaN(values[i]) && 2 * present[i] > rows;
        }
        return lacks;
    }

    /** A learner that never had a lag must not get it now. */
    private double[] asInRun(double[] values) {
        Arrays.setAll(values, i -> closed && present[i] == 0 ? Double.NaN : values[i]);
        return values;
    }

    private double[] lagsOf(Row row, Series own, long passed, boolean isNew) {
        long time = timeOf(row, own);
        long place = placeOf(row, own, passed, isNew);
        double[] values = new double[lags.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = before(own, place, time, lags[i], 1);
        }
        return values;
    }

    private static long placeOf(Row row, Series own, long passed, boolean isNew) {
        return own.isFollowedBy(row.time, isNew) ? own.end() + passed : own.after(timeOf(row, own) - 1);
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
