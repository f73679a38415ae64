package moa.scl.gui;

import java.awt.Color;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import moa.scl.learner.Event;
import moa.scl.loop.RunRecord;
import moa.scl.loop.Settings;
import moa.scl.task.Scores;

/** One task's run, as far as it has come, with the name and colour that it is shown in. */
final class ShownRun {
    /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
    private static final int[] COLOURS = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0};

    final String name;
    final Color colour;

    /** How many times the colours have been used up before this run. */
    final int round;

    final String status;
    final RunRecord record;
    final Scores scores;
    final double[] recall;

    /**
     * @param number counts tasks from 1, in the order in which they were started
     * @param place counts the runs on show, from 0
     */
    ShownRun(int number, int place, String status, RunRecord record) {
        this.status = status;
        this.record = record;
        name = "#" + number + " " + record.settings.learner;
        colour = new Color(COLOURS[place % COLOURS.length]);
        round = place / COLOURS.length;
        scores = new Scores(record);
        recall = scores.recall();
    }

    /** The number of rows streamed before each boundary. */
    long[] boundaries() {
        long[] ends = record.segments.stream().mapToLong(segment -> segment.rows).toArray();
        Arrays.parallelPrefix(ends, Long::sum);
        return Arrays.copyOf(ends, Math.max(0, ends.length - 1));
    }

    /** Which labels the learner got, and when. Empty for the plain loop. */
    String schedule() {
        Settings given = record.settings;
        StringJoiner text = new StringJoiner("; ");
        if (given.epochs > 1) {
            text.add(given.epochs + " epochs");
        }
        if (given.labelTime != null) {
            text.add("known at " + given.labelTime);
        }
        if (given.delay > 0 || given.longestDelay > 0) {
            text.add(given.delay + (given.longestDelay > given.delay ? " to " + given.longestDelay : "") + " rows late");
        }
        if (given.delayColumn != null) {
            text.add("late by " + given.delayColumn);
        }
        if (given.labelled < 1) {
            text.add(BigDecimal.valueOf(given.labelled).movePointRight(2).toPlainString() + "% of labels");
        }
        if (given.folds > 0) {
            text.add(given.validation + " fold " + given.fold + " of " + given.folds);
        }
        return text.toString();
    }

    /** The names of the scores that its curves have, the one on show first. */
    List<String> curveScores() {
        return record.isRegression() ? List.of("rmse", "mae", "r2") : List.of("kappa", "accuracy");
    }

    long[] alarms() {
        List<Event> events = record.events == null ? List.of() : record.events;
        return events.stream().filter(event -> event.kind.equals("alarm")).mapToLong(event -> event.row).toArray();
    }

    static String shortened(String text, int most) {
        int half = most / 2;
        return text.length() <= most
                ? text
                : text.substring(0, half - 1) + "…" + text.substring(text.length() - half);
    }
}
