package moa.classifiers.scl;

import com.yahoo.labs.samoa.instances.Instance;
import moa.capabilities.ImmutableCapabilities;
import moa.scl.Views;
import moa.scl.forest.Bayes;
import moa.scl.persistence.VersionStamp;

/** MOA's naive Bayes, with the vote of {@link Bayes}. Python's NaiveBayes is this class. */
public final class NaiveBayes extends moa.classifiers.bayes.NaiveBayes {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    @Override
    public double[] getVotesForInstance(Instance row) {
        return Bayes.vote(row, observedClassDistribution, attributeObservers);
    }

    @Override
    public String getPurposeString() {
        return "Naive Bayes whose vote does not underflow.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
