package moa.classifiers.scl;

import com.github.javacliparser.IntOption;
import com.github.javacliparser.MultiChoiceOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.util.ArrayList;
import java.util.List;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.meta.AdaptiveRandomForest;
import moa.classifiers.trees.ARFHoeffdingTree;
import moa.options.ClassOption;
import moa.scl.Views;
import moa.scl.forest.Bayes;
import moa.scl.forest.ForestTree;
import moa.scl.persistence.VersionStamp;

/** MOA's forest with the reference study's settings as its defaults. Python's ARF is this class. */
public final class ARF extends AdaptiveRandomForest {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    public ARF() {
        ClassOption tree = treeLearnerOption;
        treeLearnerOption =
                new ClassOption(
                        tree.getName(),
                        tree.getCLIChar(),
                        tree.getPurpose(),
                        ARFHoeffdingTree.class,
                        ForestTree.class.getName() + " -e 2000000 -g 50 -c 0.01");
        IntOption size = ensembleSizeOption;
        ensembleSizeOption =
                new IntOption(size.getName(), size.getCLIChar(), size.getPurpose(), 10, 1, Integer.MAX_VALUE);
        MultiChoiceOption mode = mFeaturesModeOption;
        mFeaturesModeOption =
                new MultiChoiceOption(
                        mode.getName(),
                        mode.getCLIChar(),
                        mode.getPurpose(),
                        mode.getOptionLabels(),
                        mode.getOptionDescriptions(),
                        FEATURES_SQRT);
        // MOA spells these defaults unlike their values, and so lists them in every task's name.
        for (ClassOption detector : List.of(driftDetectionMethodOption, warningDetectionMethodOption)) {
            detector.setDefaultCLIString(detector.getValueAsCLIString());
        }
    }

    /** MOA's vote, which is all 0 if every tree abstains. */
    public double[] voteOfTrees(Instance row) {
        return super.getVotesForInstance(row);
    }

    @Override
    public double[] getVotesForInstance(Instance row) {
        double[] vote = voteOfTrees(row);
        if (Bayes.isAnswer(vote)) {
            return vote;
        }
        List<ARFHoeffdingTree> trees = new ArrayList<>();
        for (int i = 0; i < ensemble.length; i++) {
            trees.add(ensemble[i].classifier);
        }
        return ForestTree.guess(trees, row);
    }

    @Override
    public String getPurposeString() {
        return "Adaptive Random Forest with ten trees, each trying about the root of the features.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
