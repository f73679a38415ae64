package moa.scl.stack;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import moa.classifiers.Classifier;
import moa.scl.source.Layout;
import moa.scl.source.Row;

/**
 * A panel of experts, and mixers of their votes. The last label is worth much one row later and
 * little long after, so there is a mixer for each range of its age, and one that uses no history.
 */
public final class Stack implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The ranges end at 2 rows, 8, 32 and so on; the last has no end. */
    private static final int AGE_RANGES = 8;

    /** A mixer with history answers once it has learned so many rows. */
    private static final int READY = 10;

    /** The mixer's most say on a class without history: it favours experts that had just seen the last rows. */
    private static final double MOST_SAY = 0.75;

    /** Trust is a mean over about so many rows. */
    private static final int TRUST_MEMORY = 200;

    /** A row counts as no more than so many of the mean weight, and no less than the inverse. */
    private static final double HEAVIEST = 1000;

    /** The series that the learner was trained on. */
    Recent recent = new Recent();

    private final Panel panel;
    private final boolean numeric;
    private final double origin;
    private final Mixer timeless;
    private final Mixer[] byAge = new Mixer[AGE_RANGES];
    private final Bounds bounds = new Bounds();
    private final double[] parts;
    private long rows;
    private double meanWeight;

    /** The row that was last predicted without its number, which is usually the next to be learned. */
    private transient Query latest;

    /** @param added the user's experts by name, ready to learn */
    public Stack(Instance first, Map<String, Classifier> added, Set<String> without, int seed) {
        numeric = Layout.isNumeric(first.dataset());
        origin = numeric ? first.classValue() : 0;
        panel = new Panel(first.dataset(), added, without, origin, seed);
        timeless = newMixer(false);
        parts = new double[panel.votes(true).length];
    }

    public static InstancesHeader asHeader(Instances dataset) {
        return dataset instanceof InstancesHeader ? (InstancesHeader) dataset : new InstancesHeader(dataset);
    }

    private Mixer newMixer(boolean withHistory) {
        int[] used = panel.votes(withHistory);
        return numeric ? new NumberMixer(used, withHistory) : new ClassMixer(used, panel.slow == null ? -1 : 0);
    }

    private static int rangeOf(long age) {
        return Math.min(AGE_RANGES - 1, (Long.SIZE - Long.numberOfLeadingZeros(age - 1)) / 2);
    }

    /** The vote on a row that is taken to follow the last one learned. */
    public double[] predictNext(Instance instance) {
        return answer(latest = ask(instance, recent, recent.passed + 1), instance);
    }

    /** The next rows do not follow those so far. */
    public void forgetHistory() {
        recent = new Recent();
        latest = null;
    }

    /** Learns a row that is taken to follow the last one. */
    public void learnNext(Instance instance) {
        boolean asked = latest != null && latest.number == recent.passed + 1 && matching(instance).test(latest);
        learn(asked ? pass(latest, recent) : null, instance, recent);
    }

    /** Tells the queries that were made on a row like this one. */
    Predicate<Query> matching(Instance instance) {
        double[] features = featuresOf(instance);
        int[] words = panel.wordsOf(instance);
        return query -> Arrays.equals(query.features, features) && Arrays.equals(query.words, words);
    }

    private double[] featuresOf(Instance instance) {
        double[] features = new double[panel.inputs.features];
        new Row(instance, Row.UNKNOWN_CONCEPT, null).copyFeatures(features);
        return features;
    }

    /**
     * Has the experts vote. It changes nothing.
     *
     * @param series null for a row that follows no other
     */
    Query ask(Instance instance, Recent series, long number) {
        Query query = new Query();
        query.features = featuresOf(instance);
        query.words = panel.wordsOf(instance);
        query.number = number;
        query.age = series == null ? Query.NO_HISTORY : series.ageOf(number);
        query.recent = query.hasHistory() ? series.labels : null;
        query.inputs = panel.inputs.of(query, series);
        return voted(query, instance);
    }

    /** For a row whose label has come, and of which nothing was kept. Its history is no longer known. */
    Query askLate(Instance instance, Recent series, long number) {
        panel.inputs.meet(featuresOf(instance));
        Query query = ask(instance, null, number);
        return number > series.passed ? pass(query, series) : query;
    }

    /** Has the experts vote again on an earlier row, with the history that it had then. */
    Query askAgain(Query earlier, Instance instance) {
        Query query = new Query();
        query.features = earlier.features;
        query.words = earlier.words;
        query.age = earlier.age;
        query.recent = earlier.recent;
        query.inputs = earlier.inputs;
        return voted(query, instance);
    }

    private Query voted(Query query, Instance instance) {
        query.outputs = Layout.outputs(instance.dataset());
        query.instance = instance.copy();
        query.instance.setMissing(instance.classIndex());
        panel.vote(query);
        query.instance = null;
        return query;
    }

    /** Makes a row the latest of its series. */
    Query pass(Query query, Recent series) {
        series.pass(query, panel.inputs.features);
        return query;
    }

    double[] answer(Query query, Instance instance) {
        Mixer mixer = query.hasHistory() ? byAge[rangeOf(query.age)] : null;
        double[] vote = mixer != null && mixer.lessons >= READY ? mixer.mix(query) : withoutHistory(query, instance);
        query.evidence = null;
        if (numeric) {
            vote[0] = bounds.within(origin + (Double.isFinite(vote[0]) ? vote[0] : panel.inputs.target.mean()));
        }
        return vote;
    }

    /** The mixer has learned its weights on recent rows, and keeps its say only among them. */
    private double[] withoutHistory(Query query, Instance instance) {
        double[] mixed = timeless.mix(query);
        if (panel.slow == null || query.votes[0] == null || query.words != null) {
            return mixed; // the slow expert reads no words
        }
        query.instance = instance;
        double say = (numeric ? 1 : MOST_SAY) * panel.slow.presentSay(query);
        query.instance = null;
        return Vectors.add(Vectors.times(mixed, say), 1 - say, numeric ? query.votes[0] : ClassMixer.ofSlow(query, 0));
    }

    /**
     * @param asked what was said when the row came. If null, the row is the next of the series.
     * @param series null for a row that belongs to none
     */
    void learn(Query asked, Instance instance, Recent series) {
        latest = null;
        panel.inputs.meet(asked == null ? featuresOf(instance) : asked.features);
        Query query = asked;
        if (query == null) {
            query = series == null ? ask(instance, null, 0) : pass(ask(instance, series, series.passed + 1), series);
        }
        meanWeight += (instance.weight() - meanWeight) / ++rows;
        query.weight = Math.max(1 / HEAVIEST, Math.min(HEAVIEST, instance.weight() / meanWeight));
        query.label = instance.classValue() - origin;
        query.outputs = Layout.outputs(instance.dataset());
        query.instance = instance;
        if (rows > 1) {
            teachMixers(query);
        }
        panel.learn(query);
        bounds.add(instance.classValue());
        if (series != null) {
            series.learn(query, numeric);
        }
        query.instance = null;
    }

    private void teachMixers(Query query) {
        double[] latestParts = timeless.learn(query);
        if (query.hasHistory()) {
            int range = rangeOf(query.age);
            byAge[range] = byAge[range] == null ? newMixer(true) : byAge[range];
            latestParts = byAge[range].learn(query);
        }
        query.evidence = null;
        Vectors.add(Vectors.times(parts, 1 - 1.0 / TRUST_MEMORY), 1.0 / TRUST_MEMORY, latestParts);
    }

    /** Each expert's share in the latest answers. One that has worked against them has none. */
    public Map<String, Double> trust() {
        Map<String, Double> shares = panel.byName(parts);
        shares.replaceAll((name, part) -> Math.max(0, part));
        double total = shares.values().stream().mapToDouble(Double::doubleValue).sum();
        shares.replaceAll((name, part) -> total > 0 ? part / total : 1.0 / shares.size());
        return shares;
    }
}
