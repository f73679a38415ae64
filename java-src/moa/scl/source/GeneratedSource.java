package moa.scl.source;

import com.github.javacliparser.IntOption;
import com.github.javacliparser.Option;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.List;
import moa.options.ClassOption;
import moa.options.OptionHandler;
import moa.scl.Mistake;
import moa.streams.ExampleStream;

/** MOA's generators as concepts. Each one's first rows are held out, and the rest streamed. */
public final class GeneratedSource implements Source {
    private final List<ExampleStream<?>> generators = new ArrayList<>();
    private final List<Concept> concepts = new ArrayList<>();
    private final InstancesHeader header;
    private final int[] order;
    private final int segmentRows;
    private long position;

    /** @param order each segment's concept, counted from 0 */
    public GeneratedSource(
            List<String> commands, int[] order, int segmentRows, int heldOut, int seed) {
        this.order = order.clone();
        this.segmentRows = segmentRows;
        for (String command : commands) {
            OptionHandler generator = parse(command);
            String name = ClassOption.objectToCLIString(generator, ExampleStream.class);
            shiftSeed(generator, 1_000_003 * seed + 1_009 * generators.size());
            generator.prepareForUse();
            generators.add((ExampleStream<?>) generator);
            concepts.add(new Concept(generators.size() + ": " + name.replace("generators.", "")));
        }
        header = generators.get(0).getHeader();
        for (int concept = 0; concept < concepts.size(); concept++) {
            InstancesHeader own = generators.get(concept).getHeader();
            if (!Layout.of(own).fits(Layout.of(header)) || own.classIndex() != header.classIndex()) {
                throw new Mistake(
                        "Concept " + concepts.get(concept).name + " has other attributes or classes"
                                + " than the first. Choose generators whose rows are alike.");
            }
            while (concepts.get(concept).heldOut.size() < heldOut) {
                concepts.get(concept).heldOut.add(draw(concept, null));
            }
        }
    }

    private static OptionHandler parse(String command) {
        Object made;
        try {
            made = ClassOption.cliStringToObject(command, ExampleStream.class, null);
        } catch (Exception error) {
            throw new Mistake("MOA cannot make the stream '" + command + "': " + error.getMessage());
        }
        if (!(made instanceof ExampleStream && made instanceof OptionHandler)) {
            throw new Mistake(command + " is no stream. Give one such as generators.SEAGenerator.");
        }
        return (OptionHandler) made;
    }

    /** Keeps two concepts, or two runs, from drawing the same inputs. */
    private static void shiftSeed(OptionHandler generator, int shift) {
        for (Option option : generator.getOptions().getOptionArray()) {
            if (option instanceof IntOption && option.getName().equals("instanceRandomSeed")) {
                ((IntOption) option).setValue(((IntOption) option).getValue() + shift);
            } else if (option instanceof ClassOption) {
                Object inner = ((ClassOption) option).getPreMaterializedObject();
                if (inner instanceof OptionHandler) {
                    shiftSeed((OptionHandler) inner, shift);
                }
            }
        }
    }

    private Row draw(int concept, Segment segment) {
        if (!generators.get(concept).hasMoreInstances()) {
            throw new Mistake(
                    "Concept " + concepts.get(concept).name + " has run out of rows."
                            + " Ask for fewer in its segments, or hold out fewer.");
        }
        Instance drawn = (Instance) generators.get(concept).nextInstance().getData();
        Instance instance = new DenseInstance(drawn.weight(), drawn.toDoubleArray().clone());
        instance.setDataset(header);
        return new Row(instance, concept, segment);
    }

    @Override
    public InstancesHeader header() {
        return header;
    }

    @Override
    public Row next() {
        if (position == length()) {
            return null;
        }
        int index = (int) (position++ / segmentRows);
        return draw(order[index], new Segment(index, order[index]));
    }

    @Override
    public long length() {
        return (long) order.length * segmentRows;
    }

    @Override
    public List<Concept> concepts() {
        return concepts;
    }
}
