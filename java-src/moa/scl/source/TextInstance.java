package moa.scl.source;

import com.yahoo.labs.samoa.instances.DenseInstanceData;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstanceData;
import com.yahoo.labs.samoa.instances.InstanceImpl;
import java.util.BitSet;

/**
 * An instance whose last features are hashed words. It takes a bit for each, but acts as a dense
 * one, since many of MOA's learners misread a sparse instance.
 */
public final class TextInstance extends InstanceImpl {
    private static final long serialVersionUID = 1L;

    /** The codes of its words, sorted, before they were folded into the features. Not to be changed. */
    public final int[] words;

    /** @param plain the other features, and then the class */
    TextInstance(double weight, double[] plain, int[] words, int hashed) {
        super(weight, new Values(plain, new BitSet(hashed), hashed));
        this.words = words;
        for (int word : words) {
            ((Values) instanceData).present.set(word % hashed);
        }
    }

    private TextInstance(TextInstance other) {
        super(other);
        words = other.words;
    }

    @Override
    public Instance copy() {
        return new TextInstance(this);
    }

    @Override
    public void setValue(int index, double value) {
        if (instanceData instanceof Values && ((Values) instanceData).isWord(index)) {
            spread();
        }
        super.setValue(index, value);
    }

    @Override
    public void deleteAttributeAt(int index) {
        spread();
        super.deleteAttributeAt(index);
    }

    @Override
    public void insertAttributeAt(int index) {
        spread();
        super.insertAttributeAt(index);
    }

    private void spread() {
        instanceData = new DenseInstanceData(instanceData.toDoubleArray());
    }

    private static final class Values implements InstanceData {
        private static final long serialVersionUID = 1L;

        private final double[] plain;
        private final BitSet present;
        private final int hashed;

        Values(double[] plain, BitSet present, int hashed) {
            this.plain = plain;
            this.present = present;
            this.hashed = hashed;
        }

        boolean isWord(int index) {
            return index >= plain.length - 1 && index < plain.length - 1 + hashed;
        }

        @Override
        public double value(int index) {
            int last = plain.length - 1;
            return isWord(index) ? (present.get(index - last) ? 1 : 0) : plain[Math.min(index, last)];
        }

        @Override
        public void setValue(int index, double value) {
            plain[Math.min(index, plain.length - 1)] = value;
        }

        @Override
        public double[] toDoubleArray() {
            int last = plain.length - 1;
            double[] values = new double[numAttributes()];
            System.arraycopy(plain, 0, values, 0, last);
            present.stream().forEach(word -> values[last + word] = 1);
            values[last + hashed] = plain[last];
            return values;
        }

        @Override
        public InstanceData copy() {
            return new Values(plain.clone(), present, hashed);
        }

        @Override
        public int numAttributes() {
            return plain.length + hashed;
        }

        @Override
        public int numValues() {
            return numAttributes();
        }

        @Override
        public int index(int position) {
            return position;
        }

        @Override
        public double valueSparse(int position) {
            return value(position);
        }

        @Override
        public boolean isMissing(int index) {
            return Double.isNaN(value(index));
        }

        @Override
        public boolean isMissingSparse(int position) {
            return isMissing(position);
        }

        @Override
        public void deleteAttributeAt(int index) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void insertAttributeAt(int index) {
            throw new UnsupportedOperationException();
        }
    }
}
