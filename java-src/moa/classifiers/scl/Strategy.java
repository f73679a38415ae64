package moa.classifiers.scl;

import com.github.javacliparser.FloatOption;
import com.github.javacliparser.IntOption;
import com.github.javacliparser.MultiChoiceOption;
import com.github.javacliparser.StringOption;
import com.google.gson.JsonPrimitive;
import java.util.List;
import java.util.Objects;
import moa.scl.bridge.SpecClassifier;

/** The options that the neural strategies share. A class's name is that of its Python learner. */
public abstract class Strategy extends SpecClassifier {
    private static final long serialVersionUID = 1L;

    public IntOption hiddenOption =
            new IntOption("hidden", 'n', "Units in the hidden layer.", 512, 1, 100_000);

    public StringOption optimizerOption =
            new StringOption("optimizer", 'o', "One of torch.optim, such as sgd or adam.", "sgd");

    public FloatOption learningRateOption =
            new FloatOption("learningRate", 'a', "The learning rate.", 0.001, 0, Float.MAX_VALUE);

    public FloatOption momentumOption = new FloatOption("momentum", 'm', "SGD's momentum.", 0.9, 0, 1);

    public IntOption batchSizeOption =
            new IntOption(
                    "batchSize",
                    'b',
                    "Rows per step. With 0, it is 1 for scl.ArffConcepts and 10 elsewhere.",
                    0,
                    0,
                    Integer.MAX_VALUE);

    public MultiChoiceOption preprocessOption =
            new MultiChoiceOption(
                    "preprocess",
                    'P',
                    "Whether to encode, impute and standardise the features.",
                    new String[] {"auto", "on", "off"},
                    new String[] {"On for all streams but the built-in scenarios", "On", "Off"},
                    0);

    public StringOption deviceOption =
            new StringOption("device", 'd', "PyTorch's device, such as cpu or cuda.", "cpu");

    /** The strategy's own arguments, each followed by a comma. */
    protected String ownArguments() {
        return "";
    }

    @Override
    public String spec() {
        return getClass().getSimpleName()
                + "(" + ownArguments()
                + "hidden=" + hiddenOption.getValue()
                + ", optimizer=" + quoted(optimizerOption)
                + ", learning_rate=" + learningRateOption.getValue()
                + ", momentum=" + momentumOption.getValue()
                + ", batch_size=" + (batchSizeOption.getValue() == 0 ? "None" : batchSizeOption.getValue())
                + ", preprocess=" + List.of("None", "True", "False").get(preprocessOption.getChosenIndex())
                + ", device=" + quoted(deviceOption)
                + ")";
    }

    private static String quoted(StringOption option) {
        return new JsonPrimitive(Objects.toString(option.getValue(), "")).toString();
    }
}
