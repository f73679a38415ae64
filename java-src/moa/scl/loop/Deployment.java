package moa.scl.loop;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import moa.scl.learner.CannotCopy;
import moa.scl.learner.LoopLearner;
import moa.scl.score.ClassificationScoring;
import moa.scl.score.RegressionScoring;
import moa.scl.source.BlockSource;
import moa.scl.source.Layout;
import moa.scl.source.Row;

/** A learner after its run, which predicts and learns as it did in the loop. */
public final class Deployment {
    private final LoopLearner learner;
    private final InstancesHeader header;

    public Deployment(LoopLearner learner, InstancesHeader header) {
        this.learner = learner;
        this.header = header;
    }

    public void train(double[] block) {
        learner.train(BlockSource.unpack(block, header, null));
    }

    public Reader reader() {
        return new Reader();
    }

    /** Predicts rows that follow each other, and those learned, without changing the learner. */
    public final class Reader implements AutoCloseable {
        private LoopLearner reading = learner;
        private List<Row> latest;
        private double[][] latestVotes;

        /** For each row of a block: its prediction, and then a vote for each class. */
        public double[] predict(double[] block) throws CannotCopy {
            List<Row> rows = BlockSource.unpack(block, header, null);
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
