package moa.scl.loop;

import com.google.gson.GsonBuilder;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import moa.scl.drift.InputMonitor;
import moa.scl.loop.WaitingRows.Answered;
import moa.scl.score.Scoring;
import moa.scl.score.Sheet;
import moa.scl.source.Row;

/** The state of a model apart from its learner: what it has counted, and the rows that wait for labels. */
public final class ServiceState implements Serializable {
    private static final long serialVersionUID = 1L;

    public final WaitingRows waiting = new WaitingRows();

    /** Null unless the model has lags, a season or several series. */
    public final History history;

    public final InputMonitor monitor;

    /** Whether rows bring their times, as they do if features are made of them. */
    private final boolean timed;

    /** The rows that were predicted without ids, and so may come again to be learned. */
    long unlearned;

    public final int window;
    private final String positive;

    /** Until a row has come with an id, it only keeps what the baselines know, and is small. */
    Scoring scoring;

    /** For a learner that reads a series: the rows that it has not been given yet, in their order. */
    final ArrayDeque<Answered> inOrder = new ArrayDeque<>();

    /** Of those, the ones that have their labels. */
    int held;

    /** Null until it meets its learner, and if it was saved before any row came with an id. */
    LabelSchedule schedule;

    /** What the learner held apart from its model when this was saved, or null. */
    Serializable pending;

    /** The latest row, as long as its label may still come straight after it. */
    Answered latest;

    /** The least number that the next row with an id can have. */
    long nextNumber;

    /** The rows with ids that lacked a lag which the learner is used to. */
    long withoutLags;

    public long answered;
    public long learned;
    public long scored;

    /** @param monitor that of the model's run, or null */
    public ServiceState(InstancesHeader header, Settings settings, History history, InputMonitor monitor) {
        this.history = history;
        this.monitor = monitor == null ? new InputMonitor(header, settings.derived, settings.text) : monitor;
        timed = settings.time != null && settings.derived > 0;
        window = settings.window;
        positive = settings.positive;
        scoring = Scoring.of(header, 1, 1);
    }

    void watch(Row row) {
        monitor.add(row, false, timed);
    }

    void startScoring(InstancesHeader header) {
        Scoring earlier = scoring;
        scoring = Scoring.of(header, window, 1);
        scoring.inherit(earlier);
        scoring.begin(positive, history != null && history.hasSeries(), hasSeason());
        scoring.startSegment();
    }

    public boolean hasSeason() {
        return history != null && history.hasSeason();
    }

    /** It is about to serve another learner. The last one has learned nothing. */
    public void forgetLearner() {
        schedule = null;
        pending = null;
    }

    /** The rolling scores under the names of a curve's columns, the counts of all rows, and the positive class. */
    public String scoresAsJson() {
        Sheet sheet = scoring.curvePoint();
        double[] values = sheet.values();
        Map<String, Double> rolling = new LinkedHashMap<>();
        sheet.places(scoring.positive()).forEach((name, place) -> rolling.put(name, values[place]));
        Map<String, Object> scores = new LinkedHashMap<>();
        scores.put("rolling", rolling);
        scores.put("counts", scoring.segmentCounts());
        scores.put("positive", scoring.positive());
        return new GsonBuilder().serializeSpecialFloatingPointValues().serializeNulls().create().toJson(scores);
    }
}
