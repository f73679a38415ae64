package moa.classifiers.scl;

import com.github.javacliparser.ListOption;
import com.github.javacliparser.Option;
import com.github.javacliparser.StringOption;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.Regressor;
import moa.core.Measurement;
import moa.core.ObjectRepository;
import moa.core.StringUtils;
import moa.options.ClassOption;
import moa.scl.Mistake;
import moa.scl.Views;
import moa.scl.learner.Classifiers;
import moa.scl.learner.LoopLearner;
import moa.scl.learner.LoopReady;
import moa.scl.learner.Signals;
import moa.scl.learner.Trusting;
import moa.scl.persistence.VersionStamp;
import moa.scl.source.Layout;
import moa.scl.stack.Panel;
import moa.scl.stack.Stack;
import moa.scl.stack.StackInLoop;
import moa.tasks.NullMonitor;

/** Python's Stacked is this class. docs/stacked.md describes it. */
public final class Stacked extends AbstractClassifier implements MultiClassClassifier, Regressor, LoopReady, Trusting {
    private static final long serialVersionUID = 1L;

    private static final String BUILT_IN = String.join(", ", Panel.NAMES);

    private final VersionStamp stamp = new VersionStamp();

    public ListOption expertsOption =
            new ListOption(
                    "experts",
                    'e',
                    "Learners to mix with the built-in experts.",
                    new ClassOption("learner", ' ', "", Classifier.class, "scl.ARF"),
                    new Option[0],
                    ',');

    public StringOption withoutOption =
            new StringOption("without", 'w', "Built-in experts to leave out, with commas: " + BUILT_IN + ".", "");

    /** Untrained experts that were given as objects, by name. */
    private final Map<String, Classifier> given = new LinkedHashMap<>();

    /** Made at the first row, which brings the header. */
    private Stack stack;

    @Override
    public String getPurposeString() {
        return "Cheap experts, mixed by weights that are learned online. It predicts a class or a number.";
    }

    /** Adds an expert, before any training. */
    public void addExpert(String name, Classifier expert) {
        given.put(unique(name, given), expert);
    }

    private static String unique(String name, Map<String, Classifier> others) {
        String free = name;
        for (int n = 2; others.containsKey(free) || Panel.NAMES.contains(free); n++) {
            free = name + " " + n;
        }
        return free;
    }

    private Map<String, Classifier> experts() {
        Map<String, Classifier> experts = new LinkedHashMap<>(given);
        for (Option option : expertsOption.getList()) {
            Object expert = ((ClassOption) option).materializeObject(new NullMonitor(), (ObjectRepository) null);
            experts.put(unique(option.getValueAsCLIString(), experts), (Classifier) expert);
        }
        return experts;
    }

    private Set<String> without() {
        Set<String> names = new HashSet<>(Arrays.asList(withoutOption.getValue().trim().split("\\s*,\\s*")));
        names.remove("");
        for (String name : names) {
            if (!Panel.NAMES.contains(name)) {
                throw new Mistake("Stacked has no expert '" + name + "' to leave out. Choose from " + BUILT_IN + ".");
            }
        }
        return names;
    }

    @Override
    public void resetLearningImpl() {
        without();
        experts().values().forEach(expert -> Classifiers.vet(expert, getModelContext()));
        stack = null;
    }

    /** Null until it has learned a row. */
    public Stack stack() {
        return stack;
    }

    /** For a row that is about to be learned. */
    public Stack stackFor(Instance instance) {
        trainingWeightSeenByModel += instance.weight();
        if (stack == null) {
            InstancesHeader header = Stack.asHeader(instance.dataset());
            Map<String, Classifier> experts = experts();
            experts.replaceAll((name, template) -> template.copy());
            for (Classifier expert : experts.values()) {
                Classifiers.vet(expert, header);
                Classifiers.restart(expert, header, classifierRandom.nextInt(Integer.MAX_VALUE));
            }
            stack = new Stack(instance, experts, without(), randomSeed);
        }
        return stack;
    }

    @Override
    public void trainOnInstance(Instance instance) {
        if (instance.weight() > 0 && !instance.classIsMissing()) {
            trainOnInstanceImpl(instance);
        }
    }

    @Override
    public void trainOnInstanceImpl(Instance instance) {
        stackFor(instance).learnNext(instance);
    }

    @Override
    public double[] getVotesForInstance(Instance instance) {
        return stack == null ? guess(instance) : stack.predictNext(instance);
    }

    /** Before the first label: all classes alike, or no number. */
    public static double[] guess(Instance instance) {
        double[] vote = new double[Layout.isNumeric(instance.dataset()) ? 0 : instance.numClasses()];
        Arrays.fill(vote, 1.0 / vote.length);
        return vote;
    }

    @Override
    public LoopLearner inLoop(InstancesHeader header, Signals signals, int batchSize) {
        return new StackInLoop(this, Math.max(1, batchSize));
    }

    /** Whether it is known not to change when it predicts. */
    public boolean predictsPurely() {
        return experts().values().stream().allMatch(Classifiers::isKnownPure);
    }

    @Override
    public Map<String, Double> trust() {
        return stack == null ? Map.of() : stack.trust();
    }

    @Override
    public boolean isRandomizable() {
        return true;
    }

    @Override
    protected Measurement[] getModelMeasurementsImpl() {
        List<Measurement> shares = new ArrayList<>();
        trust().forEach((name, share) -> shares.add(new Measurement("trust in " + name, share)));
        return shares.toArray(new Measurement[0]);
    }

    @Override
    public void getModelDescription(StringBuilder out, int indent) {
        StringUtils.appendIndented(out, indent, "A mix of " + String.join(", ", trust().keySet()));
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
