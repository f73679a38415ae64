package moa.classifiers.scl;

import moa.classifiers.Regressor;
import moa.scl.bridge.NameOption;
import moa.scl.bridge.SpecClassifier;

/** Any learner that has a spec. */
public final class Python extends SpecClassifier implements Regressor {
    private static final long serialVersionUID = 1L;

    public NameOption specOption =
            new NameOption(
                    "spec",
                    'l',
                    "A learner spec, such as ER(memory_size=200) or my_module:MyLearner(k=3).",
                    "ER",
                    "learners");

    @Override
    public String getPurposeString() {
        return "Any Python learner, built-in or your own, given by its spec.";
    }

    @Override
    public String spec() {
        return specOption.getValue();
    }
}
