package moa.scl.loop;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import moa.scl.learner.LoopLearner;
import moa.scl.loop.Arrivals.Awaited;
import moa.scl.score.Scoring;
import moa.scl.score.Tally;

/**
 * Continuous re-evaluation (Grzenda, Gomes and Bifet, 2020): a row is predicted again while its
 * label is awaited. Bin 0 has the first prediction, the last bin the one just before the label is
 * learned, and the others equal parts of the wait.
 */
final class Reevaluation implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int BINS = 50;

    /** One row's predictions, folded into its bins as they come. */
    static final class History implements Serializable {
        private static final long serialVersionUID = 1L;

        private final double[] bins = new double[BINS + 2];

        /** How long each prediction of the open bin has been in force. */
        private final LinkedHashMap<Double, Double> spans = new LinkedHashMap<>();

        private int open;
        private double latest;

        /** When the latest was made, in bins. */
        private double since;

        /** The count of labels at which the next is due. */
        private long next;

        private boolean settled;

        private void add(double prediction, double time) {
            int bin = Math.min(BINS, 1 + (int) time);
            if (bin > open) {
                closeUpTo(bin);
            } else {
                spans.merge(latest, time - since, Double::sum);
            }
            latest = prediction;
            since = time;
        }

        private void closeUpTo(int bin) {
            spans.merge(latest, open - since, Double::sum);
            bins[open] = spans.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
            spans.clear();
            Arrays.fill(bins, open + 1, bin, latest);
            open = bin;
        }
    }

    private final Scoring scoring;
    private final int every;
    private final Tally[] tallies = new Tally[BINS + 2];

    /** Rows of the batch in hand, which have no prediction yet. */
    private final ArrayDeque<Awaited> fresh = new ArrayDeque<>();

    /** In the order in which they are due for another prediction. */
    private final ArrayDeque<Awaited> waiting = new ArrayDeque<>();

    private final ArrayList<Awaited> arrived = new ArrayList<>();
    private long labels;

    Reevaluation(Scoring scoring, int every) {
        this.scoring = scoring;
        this.every = every;
        Arrays.setAll(tallies, bin -> scoring.newTally());
    }

    void follow(Awaited awaited) {
        awaited.history = new History();
        fresh.add(awaited);
    }

    /** Takes each row's first prediction, in the stream's order. */
    void first(long position, double[] vote) {
        if (!fresh.isEmpty() && fresh.element().row.position == position) {
            Awaited awaited = fresh.remove();
            awaited.history.latest = scoring.predictionOf(vote);
            await(awaited);
        }
    }

    private void await(Awaited awaited) {
        awaited.history.next = labels + every;
        waiting.add(awaited);
    }

    void arrives(Awaited awaited) {
        arrived.add(awaited);
        labels++;
    }

    /** Scores the rows whose labels have arrived. The learner must not have trained on them yet. */
    void settle(LoopLearner learner) {
        double[] predictions = predict(learner, arrived);
        for (int i = 0; i < predictions.length; i++) {
            Awaited awaited = arrived.get(i);
            History history = awaited.history;
            history.closeUpTo(BINS + 1);
            history.bins[BINS + 1] = predictions[i];
            history.settled = true;
            for (int bin = 0; bin < tallies.length; bin++) {
                tallies[bin].add(awaited.row.label(), history.bins[bin], awaited.row.weight());
            }
        }
        arrived.clear();
    }

    /** Predicts again the rows that have seen enough other labels arrive since their last prediction. */
    void revisit(LoopLearner learner, long time) {
        List<Awaited> due = new ArrayList<>();
        while (!waiting.isEmpty() && waiting.element().history.next <= labels) {
            due.add(waiting.remove());
        }
        due.removeIf(awaited -> awaited.history.settled);
        double[] predictions = predict(learner, due);
        for (int i = 0; i < predictions.length; i++) {
            Awaited awaited = due.get(i);
            long start = awaited.time();
            awaited.history.add(predictions[i], (double) BINS * (time - start) / (awaited.due - start));
            await(awaited);
        }
    }

    private double[] predict(LoopLearner learner, List<Awaited> rows) {
        double[] predictions = new double[rows.size()];
        int step = learner.checkpointBatchSize();
        for (int start = 0; start < predictions.length; start += step) {
            List<Awaited> some = rows.subList(start, Math.min(start + step, predictions.length));
            double[][] votes = learner.predict(some.stream().map(each -> each.row).collect(Collectors.toList()));
            for (int i = 0; i < votes.length; i++) {
                predictions[start + i] = scoring.predictionOf(votes[i]);
            }
        }
        return predictions;
    }

    List<double[][]> stored() {
        return Arrays.stream(tallies).map(Tally::stored).collect(Collectors.toList());
    }
}
