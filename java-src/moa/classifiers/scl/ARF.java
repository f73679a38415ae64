package moa.classifiers.scl;

import com.github.javacliparser.IntOption;
import com.github.javacliparser.MultiChoiceOption;
import java.util.List;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.meta.AdaptiveRandomForest;
import moa.classifiers.trees.ARFHoeffdingTree;
import moa.options.ClassOption;
import moa.scl.Views;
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

    @Override
    public String getPurposeString() {
        return "Adaptive Random Forest with ten trees, each trying about the root of the features.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
