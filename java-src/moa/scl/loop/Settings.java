package moa.scl.loop;

import com.google.gson.Gson;
import java.io.Serializable;
import moa.scl.learner.Signals;

/** How a run is carried out, and what it is called. */
public final class Settings implements Serializable {
    private static final long serialVersionUID = 1L;

    public String learner;
    public String scenario;
    public long seed;
    public Long learnerSeed;
    public Signals signals = Signals.NONE;

    /** How the held-out rows were chosen from a user's data; null for other scenarios. */
    public String holdout;

    /** What was decided about a user's data. */
    public String[] dataNotes = {};

    /** Each concept's user, or null if every concept is one of its own. */
    public String[] users;

    /** Whether the learner's inputs are standardised and encoded; null if an earlier release began the run. */
    public Boolean preprocess;

    public int window = 1000;
    public double fadingFactor = 0.999;
    public long curveEvery = 100;

    /** Rows between extra checkpoints, or 0 for none. */
    public long anytimeEvery;

    /** Held-out rows that a copy learns before its recall is scored, or 0 for no probe. */
    public int probe;

    /** The stream is taken to end after this many rows; 0 sets no limit. */
    public long maxRows;

    public boolean keepPredictions;

    /** Passes over each segment, of which only the first is scored. 0 if an earlier release began the run. */
    public int epochs = 1;

    /** Rows of the data, held out or not, between a row and its label's arrival; if random, the fewest. */
    public int delay;

    /** If above {@code delay}, each row's delay is drawn evenly from that to this. */
    public int longestDelay;

    /** The column of a user's data that gives each row's delay, or null. */
    public String delayColumn;

    /** The column of a user's data that says when each label became known, or null. */
    public String labelTime;

    /** The time between a row and its label's arrival, as the user wrote it; null if delays count rows. */
    public String delayTime;

    public long delayMicroseconds;

    /** The column of the rows' times, or null. Two are joined by a space. */
    public String time;

    /** Whether the rows' times are dates, and not the user's own numbers. */
    public boolean dated;

    /** The microseconds from one date to the next, if most are equally far apart; otherwise 0. */
    public long step;

    /** Whether the concepts are periods that were cut from a user's data, which marks none. */
    public boolean periods;

    /** The features that the calendar and the lags add to a user's columns. */
    public int derived;

    /** The columns of free text, joined by commas; or null. */
    public String text;

    /** Null without any. */
    public Span[] lags;

    /** The column whose values each have a history of their own, or null. */
    public String by;

    /** The length of a season, such as "1d" or "24 rows"; null without a seasonal baseline. */
    public String season;

    public Span seasonLength;

    /** The class of interest, if the user named one. */
    public String positive;

    /** The share of the labels that the learner gets. */
    public double labelled = 1;

    /** Labels that arrive between two predictions of a waiting row, or 0 for no re-evaluation. */
    public int reevaluate;

    /** "cross", "split" or "bootstrap"; null without folds. */
    public String validation;

    public int folds;

    /** This run's, counted from 0. */
    public int fold;

    /** From the fields that Python knows of a scenario. */
    public static Settings fromJson(String json) {
        return new Gson().fromJson(json, Settings.class);
    }

    /** Whether labels arrive by the clock, and not after a number of rows. */
    boolean timesLabels() {
        return labelTime != null || delayTime != null;
    }
}
