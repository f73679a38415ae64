package moa.scl.loop;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import moa.scl.learner.CannotCopy;
import moa.scl.learner.LoopLearner;
import moa.scl.score.ClassificationScoring;
import moa.scl.score.RegressionScoring;
import moa.scl.source.Block;
import moa.scl.source.Layout;
import moa.scl.source.Row;

/** A learner after its run, which predicts and learns as it did in the loop. */
public final class Deployment {
    private final LoopLearner learner;
    private final InstancesHeader header;

    /** Null without lags. */
    private final History history;

    public Deployment(LoopLearner learner, InstancesHeader header, History history) {
        this.learner = learner;
        this.header = header;
        this.history = history;
        learner.startService();
    }

    public void train(Block block) {
        List<Row> rows = block.rows(header, null);
        if (history != null) {
            rows.forEach(history::learn);
        }
        learner.train(rows);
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

        /** For each row of a block: its prediction, and then a vote for each class. */
        public double[] predict(Block block) throws CannotCopy {
            List<Row> rows = block.rows(header, null);
            for (int i = 0; lags != null && i < rows.size(); i++) {
                withoutLags += lags.fill(rows.get(i)) ? 1 : 0;
            }
            boolean numeric = Layout.isNumeric(header);
            int classes = numeric ? 0 : header.numClasses();
            DoubleBuffer answers = DoubleBuffer.allocate(rows.size() * (classes + 1));
            int step = learner.checkpointBatchSize();
            for (int start = 0; start < rows.size(); start += step) {
                for (double[] vote : votes(rows.subList(start, Math.min(start + step, rows.size())))) {
                    answers.put(numeric ? RegressionScoring.valueOf(vote) : ClassificationScoring.winner(vote));
                    answers.put(Arrays.copyOf(vote, classes));
                }
            }
            return answers.array();
        }

        private double[][] votes(List<Row> rows) throws CannotCopy {
            if (latest != null && learner.readsSeries()) {
                reading = reading == learner ? learner.copy() : reading;
                reading.pass(latest, latestVotes);
            }
            latest = rows;
            return latestVotes = reading.predict(rows);
        }

        @Override
        public void close() {
            if (reading != learner) {
                reading.close();
            }
        }
    }
}
