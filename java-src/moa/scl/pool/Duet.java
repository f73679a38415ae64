package moa.scl.pool;

import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import moa.scl.learner.EventLog;
import moa.scl.source.Row;
import moa.scl.space.Metric;
import moa.scl.space.Points;

/** A fast learner, which gets every row at once, and a {@link Memory} of slow ones, as one. */
final class Duet implements Serializable {
    private static final long serialVersionUID = 1L;

    /** By how many standard deviations the fast learner must trail a concept to be restarted from it. */
    private static final double TRAILING = 2;

    /** The present's share of the density up to which the fast learner has no say, and from which it has all. */
    private static final double NO_SAY = 0.2;

    private static final double FULL_SAY = 0.5;

    final Memory memory;

    private final Design design;
    private final EventLog log;
    private final Random random;
    private final Columns columns = new Columns();
    private final Metric metric;
    private final Blend blend = new Blend();
    private final ArrayDeque<Sample> present = new ArrayDeque<>();
    private final Context context = new Context();

    /** The inputs of the present rows. */
    private Points ground;

    private Model fast;

    /** Those on the row that was last predicted, which is usually the next to be learned. */
    private transient RowVotes latest;

    Duet(Design design, Instance first, EventLog log, Random random) {
        this.design = design;
        this.log = log;
        this.random = random;
        columns.follow(first.dataset());
        metric = new Metric(columns.header());
        ground = new Points(metric.features(), design.window);
        fast = new Model(design.fast, columns, random);
        memory = new Memory(design, columns, metric, log, random);
    }

    double[] vote(Instance instance) {
        columns.follow(instance.dataset());
        RowVotes rowVotes = rowVotes(Row.featuresOf(instance));
        double[] usual = blended(rowVotes);
        if (!columns.isNumeric() && Votes.winner(usual) < 0) {
            return fast.guess(rowVotes.x);
        }
        return rowVotes.inEra == null ? usual.clone() : Votes.mix(rowVotes.inEra, context.trust(), usual);
    }

    private double[] blended(RowVotes rowVotes) {
        double share = blend.fastShare();
        return columns.isNumeric()
                ? Votes.meanOfNumbers(new double[][] {rowVotes.gated, rowVotes.slow}, new double[] {share, 1 - share})
                : Votes.mix(rowVotes.gated, share, rowVotes.slow);
    }

    private RowVotes rowVotes(double[] x) {
        if (latest != null && Arrays.equals(latest.x, x) && latest.slow.length == columns.outputs()) {
            return latest;
        }
        RowVotes rowVotes = memory.rowVotes(x);
        if (design.territory) {
            memory.confineCandidate(rowVotes, metric);
        }
        rowVotes.fast = rowVotes.gated = fast.vote(x);
        if (design.territory && Votes.winner(rowVotes.slow) >= 0) {
            if (context.hasGoneBack()) {
                rowVotes.inEra = context.inEra(rowVotes.slow, near(rowVotes));
            }
            if (Votes.winner(rowVotes.slow) != Votes.winner(rowVotes.fast)) {
                // The fast learner has earned its share on the latest rows, and keeps it only among them.
                rowVotes.gated = Votes.mix(rowVotes.fast, say(rowVotes), rowVotes.slow);
            }
        }
        return latest = rowVotes;
    }

    private double say(RowVotes rowVotes) {
        return Math.max(0, Math.min(1, (near(rowVotes).presentShare() - NO_SAY) / (FULL_SAY - NO_SAY)));
    }

    double presentSay(Instance instance) {
        RowVotes rowVotes = rowVotes(Row.featuresOf(instance));
        return Votes.winner(rowVotes.slow) < 0 ? 1 : say(rowVotes);
    }

    private Neighbourhood near(RowVotes rowVotes) {
        if (rowVotes.near == null) {
            rowVotes.near = new Neighbourhood(rowVotes.x, ground, memory.likeliest().past(metric.features()), metric);
        }
        return rowVotes.near;
    }

    void train(Instance instance) {
        columns.follow(instance.dataset());
        Sample row = sampleOf(instance);
        if (memory.pool.active == null) {
            memory.prepare(row);
            latest = null;
        }
        RowVotes rowVotes = rowVotes(row.x);
        latest = null;
        if (row.isLabelled()) {
            row.fastRight = !row.isMissedBy(rowVotes.fast);
            if (rowVotes.inEra != null) {
                context.learnTrust(row.likelihood(rowVotes.inEra), row.likelihood(blended(rowVotes)));
            }
            blend.learn(row.likelihood(rowVotes.gated), row.likelihood(rowVotes.slow));
            fast.train(row, 1);
        }
        if (design.territory && !design.noEras && !(design.thrifty && context.canSkip(row.position))) {
            context.learnRow(near(rowVotes), row.label);
        }
        metric.learn(row.x);
        addToPresent(row);
        if (memory.learn(row, rowVotes) && design.headStart && fastTrails()) {
            restartFast();
            log.add("prime", memory.pool.active.number, null);
        }
    }

    private Sample sampleOf(Instance instance) {
        double[] x = Row.featuresOf(instance);
        long position = log.rows() - 1;
        if (!columns.isNumeric()) {
            return new Sample(x, instance.classIsMissing() ? -1 : (int) instance.classValue(), instance.weight(), position);
        }
        double tolerance = memory.pool.active == null ? Double.POSITIVE_INFINITY : memory.pool.active.tolerance();
        return new Measured(x, instance.classValue(), instance.weight(), position, tolerance);
    }

    private void addToPresent(Sample row) {
        ground.add(row.x, row.label);
        present.add(row);
        if (present.size() > design.window) {
            present.remove();
        }
    }

    /** McNemar's test, on the later half of the present. Without labels there, it is taken to. */
    private boolean fastTrails() {
        int lost = 0;
        int won = 0;
        boolean labelled = false;
        for (Sample row : new ArrayList<>(present).subList(present.size() / 2, present.size())) {
            lost += row.isLabelled() && !row.fastRight && !row.missed ? 1 : 0;
            won += row.fastRight && row.missed ? 1 : 0;
            labelled |= row.isLabelled();
        }
        return !labelled || lost - won > TRAILING * Math.sqrt(lost + won);
    }

    private void restartFast() {
        fast = new Model(design.fast, columns, random);
        List<Sample> rows = new ArrayList<>(memory.pool.active == null ? List.of() : memory.pool.active.sample());
        rows.addAll(memory.unfiled());
        rows.stream().filter(Sample::isLabelled).forEach(row -> fast.train(row, 1));
    }

    /** The fast learner may hold something of any concept, so it starts again from the active one. */
    void forget(int concept) {
        memory.forget(concept);
        restartFast();
        present.clear();
        ground = new Points(metric.features(), design.window);
        memory.unfiled().forEach(this::addToPresent);
        latest = null;
    }
}
