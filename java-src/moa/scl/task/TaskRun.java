package moa.scl.task;

import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import moa.scl.learner.LoopLearner;
import moa.scl.loop.Loop;
import moa.scl.loop.RunRecord;
import moa.scl.loop.Settings;
import moa.scl.score.Scoring;
import moa.scl.source.Source;
import moa.tasks.TaskMonitor;

/** Drives the loop for MOA: samples its table, and answers the monitor. */
public final class TaskRun {
    public final Loop loop;

    private final LoopLearner learner;
    private final Scoring scoring;
    private final Table table;
    private final TaskMonitor monitor;
    private final Consumer<RunRecord> watcher;
    private final long length;

    /** @param watcher is given the run so far, at each sample and some ten times a second */
    public TaskRun(
            Source source,
            LoopLearner learner,
            Settings settings,
            Table table,
            TaskMonitor monitor,
            Consumer<RunRecord> watcher) {
        this.learner = learner;
        this.table = table;
        this.monitor = monitor;
        this.watcher = watcher;
        long limit = settings.maxRows > 0 ? settings.maxRows : -1;
        length = source.length() < 0 || limit > 0 && limit < source.length() ? limit : source.length();
        scoring = Scoring.of(source.header(), settings.window, settings.fadingFactor);
        loop = new Loop(source, learner, scoring, settings, this::report);
    }

    /**
     * @param measureEvery rows between measurements of the model, which cost more than a sample
     * @throws CancellationException if the monitor asks for that
     */
    public void finish(int sampleEvery, int measureEvery) {
        Long bytes = null;
        long nextMeasurement = 0;
        for (boolean more = true; more; ) {
            more = loop.advance(sampleEvery - loop.rows() % sampleEvery);
            RunRecord record = loop.record();
            if (!more || loop.rows() >= nextMeasurement) {
                bytes = more ? learner.bytes() : record.modelBytes;
                nextMeasurement = (loop.rows() / measureEvery + 1) * measureEvery;
            }
            table.add(record, scoring.rollingScores(), bytes);
            watcher.accept(record);
        }
    }

    private void report(long rows) {
        watcher.accept(loop.record());
        monitor.setCurrentActivityFractionComplete(length > 0 ? Math.min(1, (double) rows / length) : -1);
        if (monitor.resultPreviewRequested() && table.curve.numEntries() > 0) {
            monitor.setLatestResultPreview(table.curve.copy());
        }
        if (monitor.taskShouldAbort()) { // which also waits out a pause
            throw new CancellationException();
        }
    }
}
