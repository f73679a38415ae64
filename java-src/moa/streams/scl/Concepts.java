package moa.streams.scl;

import com.github.javacliparser.IntOption;
import com.github.javacliparser.ListOption;
import com.github.javacliparser.Option;
import com.github.javacliparser.StringOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import moa.options.ClassOption;
import moa.scl.Mistake;
import moa.scl.source.GeneratedSource;
import moa.scl.source.ScenarioStream;
import moa.scl.source.Source;
import moa.streams.ExampleStream;

/** Any of MOA's generators, one after another, as concepts. */
public final class Concepts extends ScenarioStream {
    private static final long serialVersionUID = 1L;

    public ListOption conceptsOption =
            new ListOption(
                    "concepts",
                    'c',
                    "The generators, separated by commas.",
                    sea(1),
                    new Option[] {sea(1), sea(3), sea(4)},
                    ',');

    public StringOption orderOption =
            new StringOption(
                    "order",
                    'o',
                    "Each segment's concept, counted from 1, as in 1,2,1. If empty, each comes once.",
                    "");

    public IntOption rowsOption =
            new IntOption("segmentRows", 'n', "Rows in each segment.", 10_000, 1, Integer.MAX_VALUE);

    public IntOption heldOutOption =
            new IntOption("heldOutRows", 't', "Held-out rows of each concept.", 1000, 0, 1_000_000);

    private static ClassOption sea(int function) {
        return new ClassOption(
                "concept", ' ', "A generator.", ExampleStream.class, "generators.SEAGenerator -f " + function);
    }

    @Override
    public String getPurposeString() {
        return "A sequence of generators as concepts, each with held-out rows.";
    }

    @Override
    public Source open() {
        List<String> commands =
                Arrays.stream(conceptsOption.getList())
                        .map(Option::getValueAsCLIString)
                        .collect(Collectors.toList());
        if (commands.isEmpty()) {
            throw new Mistake("There are no concepts. Give one or more generators with -c.");
        }
        return new GeneratedSource(
                commands,
                order(commands.size()),
                rowsOption.getValue(),
                heldOutOption.getValue(),
                seedOption.getValue());
    }

    private int[] order(int concepts) {
        String text = orderOption.getValue() == null ? "" : orderOption.getValue().trim();
        if (text.isEmpty()) {
            return IntStream.range(0, concepts).toArray();
        }
        int[] order =
                Arrays.stream(text.split("[,\\s]+"))
                        .mapToInt(word -> word.matches("\\d{1,9}") ? Integer.parseInt(word) - 1 : -1)
                        .toArray();
        if (order.length == 0 || Arrays.stream(order).anyMatch(c -> c < 0 || c >= concepts)) {
            throw new Mistake(
                    "The order must be numbers from 1 to " + concepts + ", as in 1,2,1; got " + text);
        }
        return order;
    }
}
