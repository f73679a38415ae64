package moa.scl.source;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import moa.capabilities.CapabilitiesHandler;
import moa.capabilities.ImmutableCapabilities;
import moa.core.InstanceExample;
import moa.core.ObjectRepository;
import moa.options.AbstractOptionHandler;
import moa.scl.Views;
import moa.streams.InstanceStream;
import moa.tasks.TaskMonitor;

/** A stream with concepts and held-out rows. To MOA's own tasks it is a stream like any other. */
public abstract class ScenarioStream extends AbstractOptionHandler
        implements InstanceStream, CapabilitiesHandler {
    private static final long serialVersionUID = 1L;

    public IntOption seedOption =
            new IntOption("randomSeed", 'r', "The scenario's seed.", 0, 0, Integer.MAX_VALUE);

    /** Rows handed out since the start, from which a deserialised stream finds its place again. */
    private long position;

    private transient Source source;
    private transient Row next;

    /** The scenario from its first row, independent of this stream's position. */
    public abstract Source open();

    private Source source() {
        if (source == null) {
            source = open();
            for (long row = 0; row <= position; row++) {
                next = source.next();
            }
        }
        return source;
    }

    @Override
    protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
        restart();
    }

    @Override
    public void restart() {
        if (source != null) {
            source.close();
        }
        source = null;
        position = 0;
    }

    @Override
    public boolean isRestartable() {
        return true;
    }

    @Override
    public InstancesHeader getHeader() {
        return source().header();
    }

    @Override
    public long estimatedRemainingInstances() {
        return source().length() - position;
    }

    @Override
    public boolean hasMoreInstances() {
        source();
        return next != null;
    }

    @Override
    public InstanceExample nextInstance() {
        if (!hasMoreInstances()) {
            return null;
        }
        Row row = next;
        next = source.next();
        position++;
        return new InstanceExample(row.withLabel());
    }

    /** What results call the scenario. It leaves out the seed, so that a study's runs share it. */
    public String name() {
        ScenarioStream unseeded = (ScenarioStream) copy();
        unseeded.seedOption.resetToDefault();
        return unseeded.getCLICreationString(InstanceStream.class).trim();
    }

    /** How the held-out rows are chosen, if they come from a user's data. */
    public String holdout() {
        return null;
    }

    /** The attribute that its rows' delays come from, or null. */
    public String delayColumn() {
        return null;
    }

    @Override
    public void getDescription(StringBuilder out, int indent) {}

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
