package moa.scl.source;

import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.File;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import moa.scl.Mistake;
import weka.core.Attribute;

/** An ARFF file's rows as MOA's instances, with the concept attribute taken out. */
final class ArffRows implements AutoCloseable {
    final InstancesHeader header;

    private final File file;
    private final ArffFile reader;
    private final Attribute conceptAttribute;

    /** Null if there is none. */
    private final Attribute delayAttribute;

    /** The file's attributes in the header's order. */
    private final List<Attribute> columns = new ArrayList<>();

    private weka.core.Instance current;

    /** @param target the class attribute's name; if empty, the last that is not the concept */
    ArffRows(File file, String concept, String target, String delay, boolean regression) {
        this.file = file;
        reader = new ArffFile(file, "UTF-8");
        try {
            conceptAttribute = find(concept, "-k");
            delayAttribute = delay.isEmpty() ? null : find(delay, "-d");
            if (delayAttribute != null && delayAttribute.type() != Attribute.NUMERIC) {
                throw new Mistake("The delay, " + delay + ", must be a numeric attribute. Name another with -d.");
            }
            header = layout(target, regression).header(file.getName());
        } catch (Mistake mistake) {
            close();
            throw mistake;
        }
    }

    private Layout layout(String targetName, boolean regression) {
        columns.addAll(reader.attributes());
        columns.remove(conceptAttribute);
        columns.remove(delayAttribute);
        if (columns.size() < 2) {
            throw new Mistake(file + " needs a feature and a class beside its concept attribute.");
        }
        Attribute target =
                targetName.isEmpty() ? columns.get(columns.size() - 1) : find(targetName, "-c");
        if (regression && (target.type() != Attribute.NUMERIC || !columns.remove(target))) {
            throw new Mistake(
                    "For regression the target, " + target.name() + ", must be a numeric attribute and not"
                            + " the concept. Name another with -c, or drop -R.");
        }
        if (!regression && (!target.isNominal() || !columns.remove(target))) {
            throw new Mistake(
                    "The class, " + target.name() + ", must be a nominal attribute and not the"
                            + " concept. Declare its values, as in {0,1}, or name the class with -c."
                            + " For regression, add -R.");
        }
        Layout layout = new Layout(target.name(), regression ? List.of() : ArffFile.values(target), 1);
        for (Attribute feature : columns) {
            if (!feature.isNominal() && !feature.isNumeric()) {
                throw new Mistake(
                        "The attribute " + feature.name() + " is neither numeric nor nominal, so"
                                + " no learner can use it. Remove it, or declare its values.");
            }
            layout.addFeature(feature.name(), feature.isNominal() ? ArffFile.values(feature) : null);
        }
        columns.add(target);
        return layout;
    }

    private Attribute find(String name, String flag) {
        List<Attribute> all = reader.attributes();
        List<Attribute> alike =
                all.stream().filter(a -> a.name().equalsIgnoreCase(name)).collect(Collectors.toList());
        if (alike.size() > 1) {
            alike.removeIf(a -> !a.name().equals(name));
        }
        if (alike.isEmpty()) {
            String names = all.stream().limit(50).map(Attribute::name).collect(Collectors.joining(", "));
            throw new Mistake(
                    file + " has no attribute '" + name + "'. Give " + flag + " one of: " + names);
        }
        return alike.get(0);
    }

    /** Moves to the next row, if there is one. */
    boolean advance() {
        current = reader.next();
        if (current != null) {
            for (Attribute column : columns) {
                if (Double.isInfinite(current.value(column))) {
                    throw new Mistake(
                            "Row " + reader.rows() + " of " + file + " has an infinite " + column.name() + "."
                                    + " Clip it, or mark it missing with ?.");
                }
            }
        }
        return current != null;
    }

    String concept() {
        if (current.isMissing(conceptAttribute)) {
            throw new Mistake(
                    "Row " + reader.rows() + " of " + file + " has no " + conceptAttribute.name() + "."
                            + " Give every row its concept.");
        }
        return conceptAttribute.type() == Attribute.NUMERIC
                ? BigDecimal.valueOf(current.value(conceptAttribute)).stripTrailingZeros().toPlainString()
                : current.stringValue(conceptAttribute);
    }

    /** NaN if the label never comes. */
    double delay() {
        double delay = delayAttribute == null ? 0 : current.value(delayAttribute);
        if (delay < 0 || delay >= Integer.MAX_VALUE || delay > Math.floor(delay)) {
            throw new Mistake(
                    "Row " + reader.rows() + " of " + file + " has the delay " + delay + ". Give a whole number"
                            + " of rows, or ? if the label never comes.");
        }
        return delay;
    }

    Instance instance() {
        Instance instance =
                new DenseInstance(
                        current.weight(), columns.stream().mapToDouble(current::value).toArray());
        instance.setDataset(header);
        return instance;
    }

    @Override
    public void close() {
        reader.close();
    }
}
