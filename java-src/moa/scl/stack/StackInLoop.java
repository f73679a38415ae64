package moa.scl.stack;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import moa.classifiers.scl.Stacked;
import moa.scl.learner.CannotCopy;
import moa.scl.learner.LoopLearner;
import moa.scl.learner.Trusting;
import moa.scl.persistence.Serial;
import moa.scl.source.Row;

/**
 * Stacked where it is known how rows follow each other. It keeps what the experts said of each row
 * until the label comes, so that the mixers learn what a late label is worth.
 */
public final class StackInLoop implements LoopLearner, Trusting, Serializable {
    private static final long serialVersionUID = 1L;

    private final Stacked learner;
    private final int batchSize;
    private Waiting waiting = new Waiting();

    /** Added to the numbers of a run's rows, so that they follow those of any earlier training. */
    private long offset;

    /** Null until the header has grown. Rows that were read before then have an older one. */
    private InstancesHeader grown;

    /** The rows since it was put in service; null in a run. */
    private Recent served;

    /** The number of the first row that it has answered in service since it last learned. */
    private long firstSinceLabel;

    /** In service: the number of the latest row that came with an id. */
    private long numbered = -1;

    public StackInLoop(Stacked learner, int batchSize) {
        this.learner = learner;
        this.batchSize = batchSize;
        offset = learner.stack() == null ? 0 : learner.stack().recent.passed + 1;
    }

    @Override
    public int batchSize() {
        return batchSize;
    }

    @Override
    public int checkpointBatchSize() {
        return 1;
    }

    @Override
    public void startService() {
        served = served == null ? new Recent() : served;
        offset = 0;
    }

    /** A row that has just been answered without an id keeps its place. */
    @Override
    public long numberInService(Row row, long least) {
        long next = Math.max(least, served.passed + 1);
        boolean mayBeAgain = next > least && served.passed >= firstSinceLabel;
        boolean again = mayBeAgain && waiting.placeOf(served.passed, matching(row)) >= 0;
        return numbered = again ? served.passed : next;
    }

    private Predicate<Query> matching(Row row) {
        return learner.stack().matching(current(row.withoutLabel()));
    }

    /** In service, a row without an id is taken to follow all others, and is known by its features. */
    private boolean isUnnumbered(Row row) {
        return served != null && row.number == Row.UNNUMBERED;
    }

    @Override
    public double[][] predict(List<Row> rows) {
        return rows.stream().map(this::vote).toArray(double[][]::new);
    }

    private double[] vote(Row row) {
        Stack stack = learner.stack();
        Instance instance = current(row.withoutLabel());
        if (stack == null) {
            return Stacked.guess(instance);
        }
        Recent series = seriesOf(row);
        long number = isUnnumbered(row) ? Math.max(served.passed, numbered) + 1 : offset + row.number;
        int place = -1;
        if (isUnnumbered(row)) { // asked twice with no label between, it gives one answer
            place = waiting.placeOf(firstSinceLabel, stack.matching(instance));
        } else if (series != null) {
            place = waiting.placeOf(number);
        }
        Query query;
        if (place >= 0) {
            query = stack.askAgain(waiting.get(place), instance);
        } else if (series != null && number > series.passed) {
            waiting.add(query = stack.pass(stack.ask(instance, series, number), series));
        } else {
            query = stack.ask(instance, null, number);
        }
        return stack.answer(query, instance);
    }

    /** Null for a held-out row. */
    private Recent seriesOf(Row row) {
        return served != null ? served : row.segment == null ? null : learner.stack().recent;
    }

    @Override
    public void train(List<Row> rows) {
        for (Row row : rows) {
            if (row.counts()) {
                Instance instance = current(row.withLabel());
                learn(learner.stackFor(instance), row, instance);
            }
        }
    }

    private void learn(Stack stack, Row row, Instance instance) {
        Recent series = seriesOf(row);
        Query asked = null;
        if (isUnnumbered(row)) {
            asked = waiting.take(placeInService(stack.matching(instance)));
        } else if (series != null) {
            asked = waiting.take(waiting.placeOf(offset + row.number));
            asked = asked == null ? stack.askLate(instance, series, offset + row.number) : asked;
        }
        stack.learn(asked, instance, series);
        firstSinceLabel = served == null ? 0 : served.passed + 1;
    }

    /** Of several rows with the same features, it is taken for the first since the last label. */
    private int placeInService(Predicate<Query> matching) {
        int place = waiting.placeOf(served.labelled + 1, matching);
        return place < 0 ? waiting.placeOf(0, matching) : place;
    }

    private Instance current(Instance instance) {
        if (grown != null) {
            instance.setDataset(grown);
        }
        return instance;
    }

    @Override
    public void grow(InstancesHeader header) {
        grown = header;
    }

    @Override
    public Serializable pending() {
        return new Serializable[] {grown, waiting, offset, served, firstSinceLabel, numbered};
    }

    @Override
    public void resume(Serializable pending) {
        Serializable[] parts = (Serializable[]) pending;
        grown = (InstancesHeader) parts[0];
        waiting = (Waiting) parts[1];
        offset = (Long) parts[2];
        served = (Recent) parts[3];
        firstSinceLabel = (Long) parts[4];
        numbered = (Long) parts[5];
    }

    @Override
    public LoopLearner copy() throws CannotCopy {
        try {
            StackInLoop copy = new StackInLoop((Stacked) learner.copy(), batchSize);
            copy.grown = grown;
            return copy;
        } catch (RuntimeException | StackOverflowError error) {
            throw new CannotCopy(String.valueOf(error.getCause() == null ? error : error.getCause()));
        }
    }

    @Override
    public boolean takesRepeats() {
        return false;
    }

    @Override
    public boolean predictsPurely() {
        return learner.predictsPurely();
    }

    @Override
    public List<String> cautions() {
        return List.of();
    }

    @Override
    public Long bytes() {
        try {
            return (long) Serial.toBytes(learner).length;
        } catch (IOException | StackOverflowError error) {
            return null;
        }
    }

    @Override
    public Map<String, Double> trust() {
        return learner.trust();
    }
}
