package moa.classifiers.scl;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.lazy.kNN;
import moa.scl.Mistake;
import moa.scl.Views;
import moa.scl.persistence.VersionStamp;

/** MOA's kNN for labels of any size. MOA's own makes, for each vote, an array as long as the largest label. */
public final class KNNReg extends kNN {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    @Override
    public void trainOnInstanceImpl(Instance instance) {
        if (!instance.classAttribute().isNumeric()) {
            throw new Mistake("scl.KNNReg is for a numeric target. For classes, use lazy.kNN.");
        }
        if (window == null) {
            window = new Instances(instance.dataset(), 0);
        }
        if (window.numInstances() >= limitOption.getValue()) {
            window.delete(0);
        }
        window.add(instance);
    }

    @Override
    public String getPurposeString() {
        return "The mean or median label of the nearest among the latest rows.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
