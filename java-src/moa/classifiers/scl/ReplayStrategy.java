package moa.classifiers.scl;

import com.github.javacliparser.IntOption;

/** A strategy with a memory of past rows. */
public abstract class ReplayStrategy extends Strategy {
    private static final long serialVersionUID = 1L;

    public IntOption memorySizeOption =
            new IntOption("memorySize", 's', "The most rows that are kept.", 500, 0, Integer.MAX_VALUE);

    public IntOption replaySizeOption;

    protected ReplayStrategy(int replaySize) {
        replaySizeOption =
                new IntOption(
                        "replaySize", 'p', "Rows drawn from the memory for each step.",
                        replaySize, 1, Integer.MAX_VALUE);
    }

    @Override
    protected String ownArguments() {
        return "memory_size=" + memorySizeOption.getValue()
                + ", replay_size=" + replaySizeOption.getValue() + ", ";
    }
}
