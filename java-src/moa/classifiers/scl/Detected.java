package moa.classifiers.scl;

import com.github.javacliparser.FlagOption;
import com.github.javacliparser.IntOption;
import com.github.javacliparser.StringOption;
import com.google.gson.JsonArray;
import com.google.gson.JsonPrimitive;
import java.util.Objects;
import moa.scl.bridge.NameOption;
import moa.scl.bridge.SpecClassifier;

public final class Detected extends SpecClassifier {
    private static final long serialVersionUID = 1L;

    public NameOption learnerOption =
            new NameOption("learner", 'l', "A learner spec, such as ER or moa:bayes.NaiveBayes.", "ER", "learners");

    public StringOption detectorOption =
            new StringOption(
                    "detector",
                    'd',
                    "ADWIN, DDM, EDDM, PageHinkley, CUSUM, EWMA or moa:CLASS. Several, with commas, vote.",
                    "ADWIN");

    public FlagOption inputsOption = new FlagOption("inputs", 'i', "Watch the inputs, not the errors.");

    public IntOption votesOption =
            new IntOption("votes", 'v', "How many detectors must signal; 0 for most of them.", 0, 0, Integer.MAX_VALUE);

    public IntOption withinOption =
            new IntOption("within", 'w', "The rows for which a detector's vote stands.", 500, 1, Integer.MAX_VALUE);

    public FlagOption resetOption = new FlagOption("reset", 'x', "At an alarm, start the learner afresh.");

    @Override
    public String getPurposeString() {
        return "Gives any learner its boundaries from drift detectors.";
    }

    @Override
    public String spec() {
        JsonArray detectors = new JsonArray();
        for (String detector : Objects.toString(detectorOption.getValue(), "").split(",")) {
            detectors.add(detector.trim());
        }
        return "Detected(learner=" + new JsonPrimitive(learnerOption.getValue())
                + ", detector=" + (detectors.size() == 1 ? detectors.get(0) : detectors)
                + ", watch=" + (inputsOption.isSet() ? "'inputs'" : "'errors'")
                + ", votes=" + (votesOption.getValue() == 0 ? "None" : votesOption.getValue())
                + ", within=" + withinOption.getValue()
                + ", reset=" + (resetOption.isSet() ? "True" : "False")
                + ")";
    }
}
