package moa.gui.experimentertab.tasks;

import com.github.javacliparser.Option;
import com.github.javacliparser.Options;
import java.util.List;
import moa.core.ObjectRepository;
import moa.tasks.TaskMonitor;

/**
 * The task's entry in the Experimenter's chooser. The Experimenter keeps only the name and options
 * chosen here, and runs the task of that name in moa.tasks.
 */
public final class EvaluateSCL extends ExperimenterTask {
    private static final long serialVersionUID = 1L;

    private final moa.tasks.EvaluateSCL task = new moa.tasks.EvaluateSCL();

    /** All but those that differ from run to run. */
    @Override
    public Options getOptions() {
        List<Option> perRun =
                List.of(
                        task.learnerOption,
                        task.streamOption,
                        task.dumpFileOption,
                        task.jsonFileOption,
                        task.outputFileOption);
        Options options = new Options();
        for (Option option : task.getOptions().getOptionArray()) {
            if (!perRun.contains(option)) {
                options.addOption(option);
            }
        }
        return options;
    }

    @Override
    public String getPurposeString() {
        return task.getPurposeString();
    }

    @Override
    public Class<?> getTaskResultType() {
        return task.getTaskResultType();
    }

    @Override
    public Object doTask(TaskMonitor monitor, ObjectRepository repository) {
        return doTaskImpl(monitor, repository);
    }

    @Override
    protected Object doTaskImpl(TaskMonitor monitor, ObjectRepository repository) {
        return task.doTask(monitor, repository);
    }
}
