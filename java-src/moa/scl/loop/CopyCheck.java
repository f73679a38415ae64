package moa.scl.loop;

import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import moa.scl.learner.CannotCopy;
import moa.scl.learner.LoopLearner;
import moa.scl.learner.Signals;
import moa.scl.source.Row;

/** Some learners can be copied or saved only until they have learned a row. This finds out before a run. */
public final class CopyCheck {
    private static final int ROWS = 10;

    private CopyCheck() {}

    /** A copy of the learner that has learned some made-up rows. */
    static LoopLearner trainedCopy(LoopLearner learner, InstancesHeader header, Settings settings) throws CannotCopy {
        LoopLearner copy = learner.copy();
        try {
            if (settings.signals.includes(Signals.BOUNDARIES)) {
                copy.segmentStarts();
            }
            Probe.teach(copy, madeUpRows(header));
            return copy;
        } catch (RuntimeException failure) {
            copy.close();
            throw failure;
        }
    }

    public static boolean canBeSaved(LoopLearner learner, InstancesHeader header, Settings settings) {
        try (LoopLearner copy = trainedCopy(learner, header, settings)) {
            return copy.bytes() != null;
        } catch (CannotCopy reason) {
            return false;
        }
    }

    private static List<Row> madeUpRows(InstancesHeader header) {
        Random random = new Random(0);
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            double[] values = new double[header.numAttributes()];
            for (int j = 0; j < values.length; j++) {
                boolean nominal = header.attribute(j).isNominal();
                values[j] = nominal ? i % Math.max(1, header.attribute(j).numValues()) : random.nextDouble();
            }
            Instance instance = new DenseInstance(1, values);
            instance.setDataset(header);
            rows.add(new Row(instance, 0, null));
        }
        return rows;
    }
}
