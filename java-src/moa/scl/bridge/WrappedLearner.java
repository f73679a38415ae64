package moa.scl.bridge;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import moa.core.StringUtils;
import moa.scl.Mistake;
import moa.scl.source.Layout;

/** What Python's `as_moa` makes of a learner object. A reset returns to the state that it had. */
public final class WrappedLearner extends PythonClassifier {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final byte[] pickle;
    private final InstancesHeader builtFor;

    public WrappedLearner(String name, byte[] pickle, InstancesHeader builtFor) {
        this.name = name;
        this.pickle = pickle;
        this.builtFor = builtFor;
    }

    @Override
    protected Transport open(InstancesHeader header) {
        Layout layout = Layout.of(header);
        boolean grown = layout.outgrows(Layout.of(builtFor));
        if (!grown && !layout.fits(Layout.of(builtFor))) {
            throw new Mistake(
                    name + " was built for a stream with other attributes or classes."
                            + " Build it with this stream's schema, or wrap a spec.");
        }
        Transport transport = Python.backend().restore(pickle);
        if (grown) {
            transport.grow(layout.toJson());
        }
        return transport;
    }

    @Override
    public void getModelDescription(StringBuilder out, int indent) {
        StringUtils.appendIndented(out, indent, "The Python learner " + name);
    }
}
