package moa.scl.bridge;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.MultiClassClassifier;
import moa.core.Measurement;
import moa.scl.Views;
import moa.scl.learner.LoopLearner;
import moa.scl.learner.LoopReady;
import moa.scl.learner.Signals;
import moa.scl.persistence.VersionStamp;
import moa.scl.source.Row;

/**
 * A Python learner as a MOA classifier. It is made at the first row, so the copies that ensembles
 * and the GUI take of an unused one cost nothing. Outside the loop it gets no signals.
 */
public abstract class PythonClassifier extends AbstractClassifier
        implements MultiClassClassifier, LoopReady {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    /** Not a field, through which the sizeof agent would reach threads and measure the whole JVM. */
    private static final Map<PythonClassifier, PythonLearner> LEARNERS =
            Collections.synchronizedMap(new WeakHashMap<>());

    /** A learner as it is before MOA has trained it. */
    protected abstract Transport open(InstancesHeader header);

    private PythonLearner learner(InstancesHeader header, Signals signals, int batchSize) {
        PythonLearner learner = LEARNERS.get(this);
        if (learner == null) {
            learner = new PythonLearner(open(header), header);
            LEARNERS.put(this, learner);
        }
        return learner.runWith(signals, batchSize);
    }

    private PythonLearner learnerFor(Instance instance) {
        InstancesHeader header = (InstancesHeader) instance.dataset();
        return learner(header, Signals.NONE, 0).follow(header);
    }

    @Override
    public LoopLearner inLoop(InstancesHeader header, Signals signals, int batchSize) {
        return learner(header, signals, batchSize);
    }

    @Override
    public double[] getVotesForInstance(Instance instance) {
        return learnerFor(instance).predict(alone(instance))[0];
    }

    @Override
    public void trainOnInstanceImpl(Instance instance) {
        learnerFor(instance).train(alone(instance.copy()));
    }

    private static List<Row> alone(Instance instance) {
        return List.of(new Row(instance, Row.UNKNOWN_CONCEPT, null));
    }

    @Override
    public void resetLearningImpl() {
        PythonLearner learner = LEARNERS.remove(this);
        if (learner != null) {
            learner.close();
        }
    }

    /** The length of the pickled learner, or -1, as MOA has it, if there is none. */
    @Override
    public long measureByteSize() {
        PythonLearner learner = LEARNERS.get(this);
        Long bytes = learner == null ? null : learner.bytes();
        return bytes == null ? -1 : bytes;
    }

    @Override
    public boolean isRandomizable() {
        return true;
    }

    @Override
    protected Measurement[] getModelMeasurementsImpl() {
        return new Measurement[0];
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        out.writeObject(LEARNERS.get(this));
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        LEARNERS.put(this, (PythonLearner) in.readObject());
    }
}
