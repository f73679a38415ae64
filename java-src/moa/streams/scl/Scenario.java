package moa.streams.scl;

import moa.scl.bridge.NameOption;
import moa.scl.bridge.PythonSource;
import moa.scl.source.ScenarioStream;
import moa.scl.source.Source;

/** Any scenario of Python's. Python makes its rows, so they are the ones that Python's runs get. */
public final class Scenario extends ScenarioStream {
    private static final long serialVersionUID = 1L;

    public NameOption nameOption =
            new NameOption(
                    "name",
                    'n',
                    "A built-in scenario, or module:function for your own function from a seed to one.",
                    "virtual",
                    "scenarios");

    @Override
    public String getPurposeString() {
        return "A scenario of scl_moa: a built-in one, or your own as module:function. Needs Python.";
    }

    @Override
    public Source open() {
        return new PythonSource(nameOption.getValue(), seedOption.getValue());
    }
}
