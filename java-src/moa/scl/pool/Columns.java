package moa.scl.pool;

import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.Serializable;
import moa.scl.source.Layout;

/** The stream's latest header, so that rows which were kept fit classes that came later. */
final class Columns implements Serializable {
    private static final long serialVersionUID = 1L;

    private InstancesHeader header;

    void follow(Instances latest) {
        if (latest instanceof InstancesHeader) {
            header = (InstancesHeader) latest;
        } else if (header == null || header.numClasses() != latest.numClasses()) {
            header = new InstancesHeader(latest);
        }
    }

    InstancesHeader header() {
        return header;
    }

    boolean isNumeric() {
        return Layout.isNumeric(header);
    }

    int outputs() {
        return Layout.outputs(header);
    }

    /** @param label NaN for none */
    Instance instance(double[] x, double label, double weight) {
        int target = header.classIndex();
        double[] values = new double[x.length + 1];
        System.arraycopy(x, 0, values, 0, target);
        values[target] = label;
        System.arraycopy(x, target, values, target + 1, x.length - target);
        Instance instance = new DenseInstance(weight, values);
        instance.setDataset(header);
        return instance;
    }
}
