package moa.classifiers.scl;

import com.github.javacliparser.FloatOption;
import com.github.javacliparser.MultiChoiceOption;
import moa.classifiers.Classifier;
import moa.classifiers.Regressor;
import moa.clusterers.Clusterer;
import moa.options.ClassOption;
import moa.scl.pool.Design;
import moa.scl.pool.PoolClassifier;

/** Python's ConceptPool is this class. docs/detection.md describes it. */
public final class ConceptPool extends PoolClassifier implements Regressor {
    private static final long serialVersionUID = 1L;

    public ClassOption learnerOption =
            new ClassOption("learner", 'l', "Each concept has one.", Classifier.class, "scl.ARF");

    public MultiChoiceOption recognitionOption =
            new MultiChoiceOption(
                    "recognition",
                    'm',
                    "How a concept that returns is recognised.",
                    new String[] {"likelihood", "equivalence", "similarity"},
                    new String[] {
                        "Its model predicts the recent labels best",
                        "Its model agrees with a new one",
                        "Its inputs form the same clusters"
                    },
                    0);

    public FloatOption equivalenceOption =
            new FloatOption("equivalence", 'e', "Agreement less disagreement above which two models are one.", 0.8, -1, 1);

    public ClassOption clustererOption =
            new ClassOption("clusterer", 'c', "Groups the inputs, for similarity.", Clusterer.class, "clustream.WithKmeans -m 15");

    @Override
    public String getPurposeString() {
        return "A model of any learner for each concept, which is used again when its concept returns.";
    }

    @Override
    protected void complete(Design design) {
        design.fast = design.slow = learnerOf(learnerOption);
        design.recognition = Design.Recognition.values()[recognitionOption.getChosenIndex()];
        design.equivalence = equivalenceOption.getValue();
        design.clusterer = (Clusterer) getPreparedClassOption(clustererOption);
    }
}
