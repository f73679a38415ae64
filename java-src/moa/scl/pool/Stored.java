package moa.scl.pool;

import java.io.Serializable;
import java.util.List;
import java.util.Random;
import moa.scl.space.Reservoir;

/** A concept as the pool knows it: a model, and a sample of the rows that it has learned. */
final class Stored implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int SAMPLE_ROWS = 500;

    /** The usual error rate is a mean that fades over about so many rows. */
    private static final int USUAL_ROWS = 1000;

    final Model model;

    /** Given once the concept has passed its trial. */
    int number = -1;

    /** The labelled rows that were filed under it. */
    long rows;

    long lastActive;

    /** The probability that this is the present concept. */
    double belief;

    /** Where its inputs lie, if concepts are recognised by that. */
    Clusters clusters;

    private final Reservoir<Sample> sample = new Reservoir<>(SAMPLE_ROWS);
    private final Random random;

    /** Its own rows, and those that the rows which it took over stand for. */
    private double represented;

    private transient Past past;
    private double usualError;
    private int usualRows;

    /** Null until it has learned a numeric label. */
    private Tolerance tolerance;

    Stored(Model model, Random random) {
        this.model = model;
        this.random = random;
    }

    List<Sample> sample() {
        return sample.items();
    }

    Past past(int features) {
        return past = past == null ? new Past(sample(), features, SAMPLE_ROWS) : past;
    }

    void learn(Sample row, double emphasis) {
        if (row.isLabelled()) {
            model.train(row, emphasis);
            offer(row, 1);
            rows++;
            represented++;
            usualRows = Math.min(USUAL_ROWS, usualRows + 1);
            usualError += ((row.missed ? 1 : 0) - usualError) / usualRows;
            if (row instanceof Measured) {
                tolerance = tolerance == null ? new Tolerance() : tolerance;
                tolerance.add(((Measured) row).error);
            }
        }
    }

    private void offer(Sample row, double weight) {
        Sample gone = sample.nextToGo();
        if (sample.offer(row, weight, random) && past != null) {
            past.add(row, gone);
        }
    }

    /** The largest error on a numeric label that is no miss. */
    double tolerance() {
        return tolerance == null ? Double.POSITIVE_INFINITY : tolerance.value();
    }

    /** Learns some of another concept's sample. Each of those rows stands for many. */
    void takeOver(Stored other, List<Sample> chosen, double emphasis) {
        double standsFor = other.represented / other.sample.size();
        for (Sample row : chosen) {
            model.train(row, emphasis);
            offer(row, standsFor);
            represented += standsFor;
        }
    }

    /** Never quite 0 or 1. */
    double usualError() {
        return (usualError * usualRows + 1) / (usualRows + 2);
    }

    /** How far so many errors are above its usual rate, in standard deviations. */
    double surprise(long errors, long count) {
        double rate = usualError();
        double deviation = Math.sqrt(rate * (1 - rate) * (1.0 / count + 1.0 / Math.max(1, usualRows)));
        return ((double) errors / count - rate) / deviation;
    }
}
