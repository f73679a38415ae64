package moa.scl.learner;

import com.github.javacliparser.Option;
import java.util.Map;
import java.util.function.Supplier;
import moa.classifiers.Classifier;
import moa.classifiers.scl.FIMTDD;
import moa.classifiers.scl.HAT;
import moa.classifiers.scl.HoeffdingTree;
import moa.classifiers.scl.NaiveBayes;
import moa.options.ClassOption;

/** Puts our subclasses in the place of the classes that CapyMOA has set up. */
public final class Corrected {
    private static final Map<Class<?>, Supplier<Classifier>> OURS =
            Map.of(
                    NaiveBayes.class.getSuperclass(), NaiveBayes::new,
                    HoeffdingTree.class.getSuperclass(), HoeffdingTree::new,
                    HAT.class.getSuperclass(), HAT::new,
                    FIMTDD.class.getSuperclass(), FIMTDD::new);

    private Corrected() {}

    /** With the same options; of an ensemble, with its members corrected. It must be restarted. */
    public static Classifier of(Classifier learner) throws ReflectiveOperationException {
        Class<? extends Classifier> kind = learner.getClass();
        // A new one, since a learner that has been prepared keeps the members that it had then.
        Classifier ours = OURS.containsKey(kind) ? OURS.get(kind).get() : kind.getConstructor().newInstance();
        for (Option given : learner.getOptions().getOptionArray()) {
            Option option = ours.getOptions().getOption(given.getName());
            option.setValueViaCLIString(given.getValueAsCLIString());
            Object member = option instanceof ClassOption ? ((ClassOption) option).getPreMaterializedObject() : null;
            if (member instanceof Classifier) {
                ((ClassOption) option).setCurrentObject(of((Classifier) member));
            }
        }
        return ours;
    }
}
