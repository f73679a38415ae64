package moa.scl.stack;

import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.Arrays;
import moa.classifiers.functions.MajorityClass;
import moa.classifiers.scl.FastSlow;
import moa.classifiers.scl.MemoryForest;
import moa.scl.learner.Classifiers;
import moa.scl.pool.Votes;
import moa.scl.source.Layout;

/** The slow expert for classes: FastSlow's forest for each concept, without its fast learner. */
final class SlowPool implements Expert.Slow {
    private static final long serialVersionUID = 1L;

    private final FastSlow pool = new FastSlow();

    /** The stream's latest header, and the same without words. */
    private transient Instances stream;

    private transient InstancesHeader header;

    SlowPool(Instances first, int seed) {
        pool.slowOption.setCurrentObject(MemoryForest.thrifty(16));
        pool.fastOption.setCurrentObject(new MajorityClass());
        pool.emphasisOption.setValue(1);
        pool.noHeadStartOption.set();
        Classifiers.restart(pool, headerFor(first), seed);
    }

    private InstancesHeader headerFor(Instances latest) {
        if (latest != stream) {
            stream = latest;
            header = Layout.of(Stack.asHeader(latest)).withoutWords().header("stream");
        }
        return header;
    }

    private Instance instanceOf(Query query, double label) {
        double[] values = Arrays.copyOf(query.features, query.features.length + 1);
        values[query.features.length] = label;
        Instance instance = new DenseInstance(query.instance.weight(), values);
        instance.setDataset(headerFor(query.instance.dataset()));
        return instance;
    }

    @Override
    public void vote(Query query, int first) {
        query.votes[first] = Votes.shares(pool.getVotesForInstance(instanceOf(query, Double.NaN)), query.outputs);
    }

    @Override
    public double presentSay(Query query) {
        return pool.presentSay(instanceOf(query, Double.NaN));
    }

    @Override
    public void learn(Query query, int first) {
        pool.trainOnInstance(instanceOf(query, query.label));
    }
}
