package moa.classifiers.scl;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Random;
import moa.capabilities.ImmutableCapabilities;
import moa.scl.Views;
import moa.scl.persistence.VersionStamp;

/**
 * MOA's SAMkNN, made to work without the label of the row that it predicts. MOA's reads that label
 * to keep a record of which of its memories was right; this one keeps the record when it trains.
 */
public final class SAMkNN extends moa.classifiers.lazy.SAMkNN {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();
    private static final Field RANDOM = field("random");
    private static final List<Field> RECORDS =
            List.of(field("stmHistory"), field("ltmHistory"), field("cmHistory"));

    public SAMkNN() {
        IntOption limit = limitOption;
        // It allocates the square of the limit, which is 200 MB at MOA's 5,000.
        limitOption =
                new IntOption(limit.getName(), limit.getCLIChar(), limit.getPurpose(), 1000, 1, Integer.MAX_VALUE);
    }

    private static Field field(String name) {
        try {
            Field field = moa.classifiers.lazy.SAMkNN.class.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException error) {
            throw new IllegalStateException(error);
        }
    }

    @Override
    public void setModelContext(InstancesHeader header) {
        super.setModelContext(header);
        ((Random) read(RANDOM)).setSeed(randomSeed);
    }

    @Override
    public double[] getVotesForInstance(Instance instance) {
        int recorded = ((List<?>) read(RECORDS.get(0))).size();
        double[] votes = super.getVotesForInstance(instance);
        for (Field field : RECORDS) {
            List<?> record = (List<?>) read(field);
            record.subList(recorded, record.size()).clear();
        }
        return votes;
    }

    @Override
    public void trainOnInstanceImpl(Instance instance) {
        super.getVotesForInstance(instance);
        super.trainOnInstanceImpl(instance);
    }

    private Object read(Field field) {
        try {
            return field.get(this);
        } catch (IllegalAccessException error) {
            throw new IllegalStateException(error);
        }
    }

    @Override
    public boolean isRandomizable() {
        return true;
    }

    @Override
    public String getPurposeString() {
        return "Nearest neighbours in a short-term and a long-term memory. It sees no label early.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
