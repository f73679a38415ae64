package moa.tasks;

import com.github.javacliparser.FileOption;
import com.github.javacliparser.FloatOption;
import com.github.javacliparser.IntOption;
import com.github.javacliparser.MultiChoiceOption;
import com.github.javacliparser.StringOption;
import java.io.File;
import java.util.List;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.Classifier;
import moa.core.ObjectRepository;
import moa.evaluation.preview.LearningCurve;
import moa.gui.experimentertab.ExpTaskThread;
import moa.options.ClassOption;
import moa.scl.Mistake;
import moa.scl.Output;
import moa.scl.Views;
import moa.scl.bridge.Preprocessing;
import moa.scl.bridge.Python;
import moa.scl.bridge.PythonSource;
import moa.scl.learner.Classifiers;
import moa.scl.learner.LoopLearner;
import moa.scl.learner.Signals;
import moa.scl.loop.LabelSchedule;
import moa.scl.loop.Probe;
import moa.scl.loop.RunRecord;
import moa.scl.loop.Settings;
import moa.scl.source.Layout;
import moa.scl.source.PlainSource;
import moa.scl.source.ScenarioStream;
import moa.scl.source.Source;
import moa.scl.task.Scores;
import moa.scl.task.Table;
import moa.scl.task.TaskFiles;
import moa.scl.task.TaskRun;
import moa.streams.ExampleStream;

/** Test-then-train with checkpoints on held-out rows: adaptation and forgetting from one pass. */
public final class EvaluateSCL extends ClassificationMainTask {
    private static final long serialVersionUID = 1L;

    private static final int MOST = Integer.MAX_VALUE;

    public ClassOption learnerOption =
            new ClassOption("learner", 'l', "The classifier; for a numeric target, the regressor.", Classifier.class, "scl.ARF");

    public ClassOption streamOption =
            new ClassOption(
                    "stream",
                    's',
                    "The stream. Those under scl have the concepts that K_avg and BWT need.",
                    ExampleStream.class,
                    "scl.Concepts");

    public IntOption seedOption = new IntOption("randomSeed", 'r', "The learner's seed.", 0, 0, MOST);

    public MultiChoiceOption signalsOption =
            new MultiChoiceOption(
                    "signals",
                    'g',
                    "What the learner is told.",
                    new String[] {"default", "none", "boundaries", "ids"},
                    new String[] {
                        "the scenario's own for scl.Scenario, and otherwise none",
                        "nothing",
                        "that a segment has ended",
                        "also each row's concept"
                    },
                    0);

    public IntOption instanceLimitOption =
            new IntOption("instanceLimit", 'i', "The most rows to stream; -1 for no limit.", 100_000_000, -1, MOST);

    public IntOption sampleFrequencyOption =
            new IntOption("sampleFrequency", 'f', "Rows between the rows of the table.", 1000, 1, MOST);

    public IntOption measureFrequencyOption =
            new IntOption("memCheckFrequency", 'q', "Rows between measurements of the model's size.", 10_000, 1, MOST);

    public IntOption windowOption =
            new IntOption("window", 'w', "Rows in the rolling scores.", 1000, 1, 10_000_000);

    public IntOption batchSizeOption =
            new IntOption(
                    "batchSize", 'b', "Rows predicted before any is trained on; 0 for the learner's own.", 0, 0, MOST);

    public IntOption epochsOption =
            new IntOption("epochs", 'E', "Passes over each segment. Only the first is scored.", 1, 1, 100_000);

    public IntOption anytimeOption =
            new IntOption("anytimeEvery", 'a', "Rows between extra checkpoints; 0 for none.", 0, 0, MOST);

    public IntOption probeOption =
            new IntOption(
                    "probe", 'p', "Held-out rows that a copy learns before its recall is scored; 0 for none.", 0, 0, MOST);

    public IntOption delayOption =
            new IntOption("delay", 'D', "Rows that pass before a row's label arrives.", 0, 0, MOST - 1);

    public IntOption longestDelayOption =
            new IntOption(
                    "longestDelay", 'M', "If not 0, each row's delay is drawn evenly from delay to this.", 0, 0, MOST - 1);

    public FloatOption labelledOption =
            new FloatOption("labelled", 'L', "The share of the labels that the learner gets. All are scored.", 1, 0, 1);

    public IntOption reevaluateOption =
            new IntOption(
                    "reevaluate", 'e', "Predict a waiting row again after so many other labels; 0 for never.", 0, 0, MOST);

    public IntOption foldsOption = new IntOption("folds", 'k', "Folds of a validation; 0 for none.", 0, 0, 1000);

    public MultiChoiceOption validationOption =
            new MultiChoiceOption(
                    "validation",
                    'v',
                    "The rows that a fold trains on.",
                    new String[] {"cross", "split", "bootstrap"},
                    new String[] {"all but its own", "its own", "each a Poisson number of times"},
                    0);

    public IntOption foldOption = new IntOption("fold", 'n', "This task's fold, counted from 0.", 0, 0, 999);

    public StringOption positiveOption =
            new StringOption("positive", 'P', "The class of interest, for precision and the like. If empty, the rarer of two.", "");

    public FileOption dumpFileOption =
            new FileOption("dumpFile", 'd', "A file to append the table to, as CSV.", null, "csv", true);

    public FileOption jsonFileOption =
            new FileOption("jsonFile", 'j', "A file for the result, which Python can load.", null, "json", true);

    private transient volatile RunRecord record;

    @Override
    public String getPurposeString() {
        return "Tests then trains on each row, and scores every concept's held-out rows at each"
                + " boundary, which gives K_avg and BWT.";
    }

    @Override
    public Class<?> getTaskResultType() {
        return LearningCurve.class;
    }

    /** The run so far, or null before it has started. Any thread may ask. */
    public RunRecord record() {
        return record;
    }

    @Override
    public Object doTask(TaskMonitor monitor, ObjectRepository repository) {
        try {
            return Python.during(monitor::isCancelled, () -> super.doTask(monitor, repository));
        } catch (RuntimeException error) {
            if (monitor.isCancelled()) {
                return null;
            }
            if (!inExperimenter()) {
                throw error;
            }
            // The Experimenter catches nothing, and would wait for ever.
            System.err.println(getCLICreationString(MainTask.class) + " failed: " + error.getMessage());
            return new FailedTaskReport(error);
        }
    }

    private static boolean inExperimenter() {
        return Thread.currentThread() instanceof ExpTaskThread;
    }

    @Override
    protected Object doMainTask(TaskMonitor monitor, ObjectRepository repository) {
        if (instanceLimitOption.getValue() == 0) {
            throw new Mistake("The instance limit is 0. Give a number of rows, or -1 for no limit.");
        }
        File json = jsonFileOption.getFile();
        File dump = dumpFileOption.getFile();
        TaskFiles.check(this);
        TaskFiles.check(jsonFileOption, "no result of scl_moa", "\\s*\\{\\s*\"format\":\\s*\"scl-moa-result\"");
        TaskFiles.check(dumpFileOption, "no table of MOA's", "\\s*learning evaluation instances,");
        Table table = new Table(inExperimenter() ? null : dump);
        ExampleStream<?> stream = (ExampleStream<?>) getPreparedClassOption(streamOption);
        monitor.setCurrentActivity("Loading the stream...", -1);
        try (Source source =
                stream instanceof ScenarioStream ? ((ScenarioStream) stream).open() : new PlainSource(stream)) {
            run(source, settings(stream, source), table, monitor);
        }
        if (record.rows == 0) {
            throw new Mistake("The stream has no rows. Check its options.");
        }
        new Scores(record).warnings().forEach(warning -> System.err.println("Warning: " + warning));
        if (json != null) {
            Output.replace(json, Output.withChecksum(record.toJson()));
        }
        if (dump != null && inExperimenter()) {
            table.writeForSummary(record, dump);
        }
        return table.curve;
    }

    private Settings settings(ExampleStream<?> stream, Source source) {
        Settings settings =
                source instanceof PythonSource ? Settings.fromJson(((PythonSource) source).settings) : settingsOf(stream);
        settings.learner = learnerOption.getValueAsCLIString();
        if (signalsOption.getChosenIndex() > 0) {
            settings.signals = Signals.named(signalsOption.getChosenLabel());
        }
        settings.window = windowOption.getValue();
        settings.anytimeEvery = anytimeOption.getValue();
        settings.probe = probeOption.getValue();
        settings.maxRows = Math.max(0, instanceLimitOption.getValue());
        settings.positive = positiveOf(source);
        setSchedule(settings);
        return settings;
    }

    private Settings settingsOf(ExampleStream<?> stream) {
        Settings settings = new Settings();
        settings.scenario = streamOption.getValueAsCLIString();
        if (stream instanceof ScenarioStream) {
            settings.scenario = ((ScenarioStream) stream).name();
            settings.holdout = ((ScenarioStream) stream).holdout();
            settings.delayColumn = ((ScenarioStream) stream).delayColumn();
            settings.seed = ((ScenarioStream) stream).seedOption.getValue();
        }
        return settings;
    }

    private String positiveOf(Source source) {
        String label = positiveOption == null ? null : positiveOption.getValue();
        if (label == null || label.isEmpty()) {
            return null;
        }
        if (Layout.isNumeric(source.header())) {
            throw new Mistake("A numeric target has no classes. Drop -P.");
        }
        List<String> classes = source.header().classAttribute().getAttributeValues();
        if (!classes.contains(label)) {
            throw new Mistake("-P must be a class, such as " + classes.subList(0, Math.min(10, classes.size())) + "; got " + label + ".");
        }
        return label;
    }

    private void setSchedule(Settings settings) {
        settings.delay = delayOption.getValue();
        settings.longestDelay = longestDelayOption.getValue();
        settings.epochs = epochsOption == null ? 1 : epochsOption.getValue();
        settings.labelled = labelledOption.getValue();
        settings.reevaluate = reevaluateOption.getValue();
        settings.folds = foldsOption.getValue();
        settings.fold = foldOption.getValue();
        settings.validation = settings.folds > 0 ? validationOption.getChosenLabel() : null;
        if (settings.longestDelay > 0 && settings.longestDelay < settings.delay) {
            throw new Mistake("The longest delay, -M, is below the shortest, -D. Swap them.");
        }
        boolean delayed = settings.delay > 0 || settings.longestDelay > 0;
        boolean inData = settings.delayColumn != null || settings.labelTime != null;
        if (delayed && inData) {
            throw new Mistake("The stream has an attribute of delays. Give either that or -D and -M.");
        }
        if (settings.reevaluate > 0 && !delayed && !inData) {
            throw new Mistake("Re-evaluation, -e, is for labels that are late. Give a delay with -D.");
        }
        boolean wanted = settings.folds + settings.fold + validationOption.getChosenIndex() > 0;
        if (wanted && (settings.folds < 2 || settings.fold >= settings.folds)) {
            throw new Mistake("A validation needs two or more folds, -k, and a fold below that number, -n.");
        }
    }

    private void run(Source source, Settings settings, Table table, TaskMonitor monitor) {
        monitor.setCurrentActivity("Starting the learner...", -1);
        Classifier classifier = (Classifier) getPreparedClassOption(learnerOption);
        Classifiers.vet(classifier, source.header());
        try {
            // So that the task keeps the options that it was given, and no trained model.
            classifier = classifier.copy();
        } catch (RuntimeException notSerialisable) {
            // The original serves as well; a second run would say that it had been trained.
        }
        boolean trained = classifier.trainingHasStarted();
        if (!trained) {
            settings.learnerSeed = (long) Classifiers.restart(classifier, source.header(), seedOption.getValue());
        }
        int batchSize = batchSizeOption.getValue();
        try (LoopLearner learner =
                Classifiers.inLoop(classifier, source.header(), settings.signals, batchSize, false)) {
            settings.preprocess = Preprocessing.applies(learner, classifier, source.header());
            LabelSchedule.vet(learner, settings);
            Probe.vet(learner, source.header(), settings);
            TaskRun run = new TaskRun(source, learner, settings, table, monitor, latest -> record = latest);
            if (trained) {
                run.loop.noteEarlierTraining();
            }
            monitor.setCurrentActivity("Evaluating the learner...", -1);
            run.finish(sampleFrequencyOption.getValue(), measureFrequencyOption.getValue());
        }
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
