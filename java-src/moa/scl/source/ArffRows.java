package moa.scl.source;

import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StreamTokenizer;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import moa.scl.Mistake;
import org.apache.commons.io.input.BOMInputStream;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.converters.ArffLoader.ArffReader;

/**
 * One pass over an ARFF file, with the concept attribute taken out of its rows. The reader is
 * Weka's, from MOA's jar: MOA's own fills a short row with zeros and accepts undeclared values.
 */
final class ArffRows implements AutoCloseable {
    /** Weka's reader drops one surplus value, which would shift every column of a file. */
    private static final class StrictReader extends ArffReader {
        StrictReader(Reader text) throws IOException {
            super(text, 0, false);
        }

        @Override
        protected double getInstanceWeight() throws IOException {
            int next = m_Tokenizer.nextToken();
            if (next != StreamTokenizer.TT_EOL && next != StreamTokenizer.TT_EOF && next != '{') {
                errorMessage("more values than attributes");
            }
            m_Tokenizer.pushBack();
            return super.getInstanceWeight();
        }
    }

    final InstancesHeader header;

    private final File file;
    private final Reader text;
    private final ArffReader reader;
    private final Instances structure;
    private final Attribute conceptAttribute;

    /** The file's attributes in the header's order. */
    private final List<Attribute> columns = new ArrayList<>();

    private weka.core.Instance current;
    private long rows;

    /** @param target the class attribute's name; if empty, the last that is not the concept */
    @SuppressWarnings("deprecation") // The commons-io of older MOAs has only this constructor.
    ArffRows(File file, String concept, String target) {
        this.file = file;
        try {
            text =
                    new BufferedReader(
                            new InputStreamReader(
                                    new BOMInputStream(new FileInputStream(file)),
                                    StandardCharsets.UTF_8.newDecoder()));
        } catch (IOException error) {
            throw new Mistake("Cannot read " + error.getMessage() + ". Check the path.");
        }
        try {
            reader = new StrictReader(text);
            structure = reader.getStructure();
            conceptAttribute = find(concept, "-k");
            header = layout(target).header(file.getName());
        } catch (IOException | RuntimeException error) {
            close();
            throw error instanceof Mistake ? (Mistake) error : unreadable(error);
        }
    }

    private Layout layout(String targetName) {
        columns.addAll(Collections.list(structure.enumerateAttributes()));
        columns.remove(conceptAttribute);
        if (columns.size() < 2) {
            throw new Mistake(file + " needs a feature and a class beside its concept attribute.");
        }
        Attribute target =
                targetName.isEmpty() ? columns.get(columns.size() - 1) : find(targetName, "-c");
        if (!target.isNominal() || !columns.remove(target)) {
            throw new Mistake(
                    "The class, " + target.name() + ", must be a nominal attribute and not the"
                            + " concept. Declare its values, as in {0,1}, or name the class with -c.");
        }
        Layout layout = new Layout(values(target));
        for (Attribute feature : columns) {
            if (!feature.isNominal() && !feature.isNumeric()) {
                throw new Mistake(
                        "The attribute " + feature.name() + " is neither numeric nor nominal, so"
                                + " no learner can use it. Remove it, or declare its values.");
            }
            layout.addFeature(feature.name(), feature.isNominal() ? values(feature) : null);
        }
        columns.add(target);
        return layout;
    }

    private Attribute find(String name, String flag) {
        List<Attribute> all = Collections.list(structure.enumerateAttributes());
        List<Attribute> alike =
                all.stream().filter(a -> a.name().equalsIgnoreCase(name)).collect(Collectors.toList());
        Attribute found = alike.size() == 1 ? alike.get(0) : structure.attribute(name);
        if (found == null) {
            String names = all.stream().limit(50).map(Attribute::name).collect(Collectors.joining(", "));
            throw new Mistake(
                    file + " has no attribute '" + name + "'. Give " + flag + " one of: " + names);
        }
        return found;
    }

    private static List<String> values(Attribute attribute) {
        return Collections.list(attribute.enumerateValues()).stream()
                .map(Object::toString)
                .collect(Collectors.toList());
    }

    /** Moves to the next row, if there is one. */
    boolean advance() {
        try {
            current = reader.readInstance(structure);
        } catch (IOException | RuntimeException error) {
            throw unreadable(error);
        }
        if (current != null) {
            current.setDataset(structure);
            rows++;
            for (Attribute column : columns) {
                if (Double.isInfinite(current.value(column))) {
                    throw new Mistake(
                            "Row " + rows + " of " + file + " has an infinite " + column.name() + "."
                                    + " Clip it, or mark it missing with ?.");
                }
            }
        }
        return current != null;
    }

    String concept() {
        if (current.isMissing(conceptAttribute)) {
            throw new Mistake(
                    "Row " + rows + " of " + file + " has no " + conceptAttribute.name() + "."
                            + " Give every row its concept.");
        }
        return conceptAttribute.type() == Attribute.NUMERIC
                ? BigDecimal.valueOf(current.value(conceptAttribute)).stripTrailingZeros().toPlainString()
                : current.stringValue(conceptAttribute);
    }

    Instance instance() {
        Instance instance =
                new DenseInstance(
                        current.weight(), columns.stream().mapToDouble(current::value).toArray());
        instance.setDataset(header);
        return instance;
    }

    private Mistake unreadable(Exception cause) {
        return new Mistake(
                "Cannot read " + file + " after " + rows + " good rows: " + cause.getMessage() + "."
                        + " It must be valid ARFF, saved as UTF-8.");
    }

    @Override
    public void close() {
        try {
            text.close();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
