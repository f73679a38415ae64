package moa.scl.bridge;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import moa.core.StringUtils;
import moa.scl.source.Layout;

/** A Python learner that is built from a spec. */
public abstract class SpecClassifier extends PythonClassifier {
    private static final long serialVersionUID = 1L;

    public IntOption seedOption =
            new IntOption(
                    "randomSeed",
                    'r',
                    "The learner's seed. With -1 it is that of EvaluateSCL, and 1 elsewhere.",
                    -1,
                    -1,
                    Integer.MAX_VALUE);

    public abstract String spec();

    @Override
    protected Transport open(InstancesHeader header) {
        int seed = seedOption.getValue() < 0 ? randomSeed : seedOption.getValue();
        // Some ensembles seed their members with any int.
        return Python.backend().build(spec(), Layout.of(header).toJson(), seed & Integer.MAX_VALUE);
    }

    @Override
    public void getModelDescription(StringBuilder out, int indent) {
        StringUtils.appendIndented(out, indent, "The Python learner " + spec());
    }
}
