package moa.scl.pool;

import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.Serializable;

/** The stream's latest header, so that rows which were kept fit classes that came later. */
final class Columns implements Serializable {
    private static final long serialVersionUID = 1L;

    private InstancesHeader header;

    /** The header's, which MOA is slow to look up. Null until it is needed. */
    private transient Attribute target;

    void follow(Instances latest) {
        if (latest == header) {
            return;
        }
        if (latest instanceof InstancesHeader) {
            header = (InstancesHeader) latest;
        } else if (header == null || header.numClasses() != latest.numClasses()) {
            header = new InstancesHeader(latest);
        }
        target = null;
    }

    private Attribute target() {
        return target == null ? target = header.classAttribute() : target;
    }

    InstancesHeader header() {
        return header;
    }

    boolean isNumeric() {
        return !target().isNominal();
    }

    int outputs() {
        return isNumeric() ? 1 : target().numValues();
    }

    /** @param label NaN for none */
    Instance instance(double[] x, double label, double weight) {
        int at = header.classIndex();
        double[] values = new double[x.length + 1];
        System.arraycopy(x, 0, values, 0, at);
        values[at] = label;
        System.arraycopy(x, at, values, at + 1, x.length - at);
        Instance instance = new DenseInstance(weight, values);
        instance.setDataset(header);
        return instance;
    }
}
