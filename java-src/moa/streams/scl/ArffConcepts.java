package moa.streams.scl;

import com.github.javacliparser.FileOption;
import com.github.javacliparser.FlagOption;
import com.github.javacliparser.FloatOption;
import com.github.javacliparser.IntOption;
import com.github.javacliparser.StringOption;
import java.util.Objects;
import moa.scl.Mistake;
import moa.scl.source.ArffSource;
import moa.scl.source.ScenarioStream;
import moa.scl.source.Source;

/** An ARFF file with an attribute that names each row's concept. */
public final class ArffConcepts extends ScenarioStream {
    private static final long serialVersionUID = 1L;

    public FileOption fileOption =
            new FileOption("arffFile", 'f', "The ARFF file, in UTF-8.", null, "arff", false);

    public StringOption conceptOption =
            new StringOption(
                    "conceptAttribute", 'k', "The attribute of concepts. No learner sees it.", "concept");

    public StringOption classOption =
            new StringOption(
                    "classAttribute", 'c', "The class. If empty, the last attribute but the concept.", "");

    public StringOption delayOption =
            new StringOption("delayAttribute", 'd', "The rows by which each label is late, if an attribute has them.", "");

    public FlagOption regressionOption =
            new FlagOption("regression", 'R', "The class attribute is a number to predict.");

    public FloatOption shareOption =
            new FloatOption(
                    "heldOutShare", 'p', "The share of each concept's rows that is held out, at random.",
                    0.2, 0, 0.9);

    public IntOption mostOption =
            new IntOption("mostHeldOut", 't', "The most held-out rows of a concept.", 2000, 1, 1_000_000);

    @Override
    public String getPurposeString() {
        return "An ARFF file with a concept attribute. Some rows of each concept are held out.";
    }

    @Override
    public String holdout() {
        return "random";
    }

    @Override
    public String delayColumn() {
        return Objects.toString(delayOption.getValue(), "").isEmpty() ? null : delayOption.getValue();
    }

    @Override
    public Source open() {
        if (fileOption.getFile() == null) {
            throw new Mistake("scl.ArffConcepts needs a file. Give it with -f.");
        }
        return new ArffSource(
                fileOption.getFile(),
                Objects.toString(conceptOption.getValue(), ""),
                Objects.toString(classOption.getValue(), ""),
                Objects.toString(delayColumn(), ""),
                regressionOption.isSet(),
                shareOption.getValue(),
                mostOption.getValue(),
                seedOption.getValue());
    }
}
