package moa.scl.loop;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import moa.scl.Heap;
import moa.scl.learner.CannotCopy;
import moa.scl.learner.LoopLearner;
import moa.scl.loop.WaitingRows.Answered;
import moa.scl.score.ClassificationScoring;
import moa.scl.score.ClusteringScoring;
import moa.scl.score.RegressionScoring;
import moa.scl.source.Block;
import moa.scl.source.Layout;
import moa.scl.source.Row;

/**
 * A learner in service. It takes the steps of the loop, with the loop's schedule, history and scoring,
 * but its caller says when a row comes and when a label does.
 *
 * <p>The answer to a row is its number, or its cluster's; or the index of its class, which is -1 for an abstention, and
 * then each class's probability. An answer to a single row ends with a notice.
 */
public final class Deployment {
    public static final int NO_NOTICE = 0, LACKS_LAG = 1, FIRST_EXPIRY = 2;

    /** A learner that reads a series goes on without a row's label once so many later ones are held up. */
    private static final int MOST_HELD = 1000;

    /** After so many rows with ids, it is told if most of them lacked a lag. */
    private static final int LAG_CHECK = 200;

    private final LoopLearner learner;
    private final ServiceState state;
    private final History history;
    private final LabelSchedule schedule;
    private InstancesHeader header;
    private boolean toldOfExpiry;

    public Deployment(LoopLearner learner, InstancesHeader header, ServiceState state) {
        this.learner = learner;
        this.header = header;
        this.state = state;
        history = state.history;
        if (state.pending != null) {
            learner.resume(state.pending);
            state.pending = null;
        }
        learner.startService();
        boolean fresh = state.schedule == null;
        schedule = state.schedule = fresh ? new LabelSchedule(learner, history) : state.schedule;
        if (fresh) {
            state.waiting.all().forEach(this::expect);
        }
    }

    /** From now on rows have this header, which adds classes or nominal values to the last. */
    public void grow(InstancesHeader grown) {
        learner.grow(grown);
        header = grown;
    }

    public void segmentStarts() {
        learner.segmentStarts();
    }

    /** To be serialised at once. Only a model that is given ids goes on, once loaded, as if it had not stopped. */
    public ServiceState paused() {
        boolean hasIds = state.waiting.added() > 0;
        state.pending = hasIds ? learner.pending() : null;
        state.schedule = hasIds ? schedule : null;
        return state;
    }

    /** Every row that the model is shown comes through here, to be predicted or learned. A label by id brings none. */
    private List<Row> arriving(Block block) {
        List<Row> rows = block.rows(header, null);
        for (Row row : rows) {
            row.number = Row.UNNUMBERED;
        }
        return rows;
    }

    /** Learns rows that come with their labels. The last may wait for {@link #flush}. */
    public void train(Block block) {
        List<Row> rows = arriving(block);
        offerLatest();
        teach(1);
        for (Row row : rows) {
            if (state.unlearned > 0) {
                state.unlearned--;
            } else {
                state.watch(row);
            }
            if (history != null) {
                history.learn(row);
            }
            reveal(row);
        }
        learner.train(rows);
    }

    public void flush() {
        learner.flush();
    }

    void trainOne(Block block) {
        Heap.reserve();
        train(block);
        flush();
        Heap.check();
    }

    double[] predictOne(Block block) throws CannotCopy {
        Heap.reserve();
        try (Reader reader = reader()) {
            double[] answer = reader.predict(block);
            return withNotice(answer, reader.withoutLags > 0 ? LACKS_LAG : NO_NOTICE);
        }
    }

    /** Refuses an id that {@link #predictOne(Block, String, double)} would. */
    public void checkFree(String id, double now) {
        expire(now);
        state.waiting.checkFree(id);
    }

    /**
     * Predicts the next row of the stream, and keeps it until its label comes.
     *
     * @param now in seconds
     */
    public double[] predictOne(Block block, String id, double now) {
        Heap.reserve();
        checkFree(id, now);
        if (state.waiting.added() == 0) {
            state.startScoring(header);
        }
        offerLatest();
        teach(learner.batchSize());
        Row row = arriving(block).get(0);
        double[] lags = history == null ? null : history.describe(row);
        row.position = row.number = learner.numberInService(row, state.nextNumber);
        Answered answered = new Answered();
        answered.row = row;
        answered.vote = learner.predictAfter(schedule.unlearned(), List.of(row))[0];
        answered.known = state.scoring.known();
        answered.ticket = history == null ? 0 : history.enter(row, lags);
        state.nextNumber = row.number + 1;
        state.answered++;
        state.watch(row);
        state.withoutLags += history != null && history.lacksUsual(lags) ? 1 : 0;
        state.waiting.add(id, state.latest = answered, now);
        expect(answered);
        expire(now);
        DoubleBuffer answer = DoubleBuffer.allocate(width());
        put(answered.vote, answer);
        return withNotice(answer.array(), notice());
    }

    private int notice() {
        if (state.waiting.added() == LAG_CHECK && 2 * state.withoutLags > LAG_CHECK) {
            return LACKS_LAG;
        }
        boolean tells = !toldOfExpiry && state.waiting.expired() > 0;
        toldOfExpiry |= tells;
        return tells ? FIRST_EXPIRY : NO_NOTICE;
    }

    /** While first rows are gone through again: has a row scored by the vote that was given at the time. */
    public void restate(String id, double[] vote) {
        state.waiting.get(id).vote = vote;
    }

    /** Refuses an id that {@link #label} would. */
    public void checkWaiting(String id, double now) {
        expire(now);
        state.waiting.get(id);
    }

    /**
     * Scores the row's prediction, and learns from the row.
     *
     * @param label NaN if there will be none
     */
    public void label(String id, double label, double now) {
        Heap.reserve();
        expire(now);
        Answered answered = state.waiting.get(id);
        answered.row = answered.row.labelled(label, header);
        state.waiting.remove(id);
        if (answered.row.counts()) {
            state.scoring.add(answered.row, answered.vote, answered.known);
            state.scored++;
            state.latest = state.latest == answered ? null : state.latest;
        }
        offerLatest();
        settle(answered);
        teach(learner.batchSize());
        Heap.check();
    }

    private void expire(double now) {
        state.waiting.expire(now, this::settle);
    }

    private void expect(Answered answered) {
        if (learner.readsSeries()) {
            schedule.expect(answered.row);
            state.inOrder.add(answered);
        }
    }

    /** Something else has come before the latest row's label. */
    private void offerLatest() {
        if (state.latest != null) {
            schedule.offerEarly(state.latest.row);
            state.latest = null;
        }
    }

    private void settle(Answered answered) {
        answered.settled = true;
        if (!learner.readsSeries() || answered.overtaken) {
            deliver(answered);
            return;
        }
        state.held++;
        while (!state.inOrder.isEmpty() && (state.inOrder.element().settled || state.held > MOST_HELD)) {
            Answered next = state.inOrder.remove();
            state.held -= next.settled ? 1 : 0;
            deliver(next);
            next.overtaken = true;
        }
    }

    private void deliver(Answered answered) {
        Row row = answered.row;
        boolean labelled = answered.settled && row.counts();
        if (answered.overtaken) {
            if (labelled && history != null) {
                history.arrives(row, answered.ticket);
            }
        } else if (labelled || schedule.holdsPlace(1)) {
            schedule.deliver(row, answered.ticket, labelled ? 1 : 0, state.nextNumber - 1);
            reveal(row);
        }
    }

    private void reveal(Row row) {
        if (state.scoring.counts(row)) {
            state.scoring.reveal(row.label(), row.weight());
            state.learned++;
        }
    }

    private void teach(int batchSize) {
        if (schedule.readyRows() >= batchSize) {
            learner.train(schedule.take(batchSize));
        }
    }

    int width() {
        return Layout.isNumeric(header) || Layout.isClustering(header) ? 1 : 1 + header.numClasses();
    }

    private void put(double[] vote, DoubleBuffer answers) {
        if (Layout.isClustering(header)) {
            answers.put(ClusteringScoring.clusterOf(vote));
            return;
        }
        if (Layout.isNumeric(header)) {
            answers.put(RegressionScoring.valueOf(vote));
            return;
        }
        int winner = ClassificationScoring.winner(vote);
        double[] shares = ClassificationScoring.shares(vote, header.numClasses());
        if (winner < 0) {
            Arrays.fill(shares, Double.NaN);
        }
        answers.put(winner).put(shares);
    }

    private static double[] withNotice(double[] answer, int notice) {
        Heap.check();
        double[] whole = Arrays.copyOf(answer, answer.length + 1);
        whole[answer.length] = notice;
        return whole;
    }

    public Reader reader() {
        return new Reader();
    }

    /** Predicts rows that follow each other, and those learned, without changing the learner. */
    public final class Reader implements AutoCloseable {
        private LoopLearner reading = learner;
        private List<Row> latest;
        private double[][] latestVotes;
        private final History.Reader lags = history == null ? null : history.new Reader();

        /** The rows so far that lacked a lag which the learner is used to. */
        public long withoutLags;

        /** The answers to a block's rows, one after the other. */
        public double[] predict(Block block) throws CannotCopy {
            List<Row> rows = arriving(block);
            for (int i = 0; lags != null && i < rows.size(); i++) {
                withoutLags += lags.fill(rows.get(i)) ? 1 : 0;
            }
            DoubleBuffer answers = DoubleBuffer.allocate(rows.size() * width());
            int step = learner.checkpointBatchSize();
            for (int start = 0; start < rows.size(); start += step) {
                for (double[] vote : votes(rows.subList(start, Math.min(start + step, rows.size())))) {
                    put(vote, answers);
                }
            }
            state.answered += rows.size();
            state.unlearned += rows.size();
            rows.forEach(state::watch);
            return answers.array();
        }

        private double[][] votes(List<Row> rows) throws CannotCopy {
            if (latest != null && learner.readsSeries()) {
                reading = reading == learner ? learner.copy() : reading;
                reading.pass(latest, latestVotes);
            }
            latestVotes = reading.predictAfter(latest == null ? schedule.unlearned() : List.of(), rows);
            latest = rows;
            return latestVotes;
        }

        @Override
        public void close() {
            if (reading != learner) {
                reading.close();
            }
        }
    }
}
