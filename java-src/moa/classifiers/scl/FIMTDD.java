package moa.classifiers.scl;

import com.yahoo.labs.samoa.instances.Instance;
import moa.capabilities.ImmutableCapabilities;
import moa.scl.Views;
import moa.scl.forest.Offset;
import moa.scl.persistence.VersionStamp;

/** MOA's FIMT-DD, whatever the target's level. Python's FIMTDD and HoeffdingTreeReg are this class. */
public final class FIMTDD extends moa.classifiers.trees.FIMTDD {
    private static final long serialVersionUID = 1L;

    private final VersionStamp stamp = new VersionStamp();

    private Offset offset;

    /** For the row that is being learned, and so that of any leaf which it splits. */
    private double prediction;

    @Override
    public void resetLearningImpl() {
        super.resetLearningImpl();
        offset = new Offset();
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        Instance centred = offset.subtracted(row);
        prediction = super.getVotesForInstance(centred)[0];
        super.trainOnInstanceImpl(centred);
    }

    @Override
    public double[] getVotesForInstance(Instance row) {
        return offset.added(super.getVotesForInstance(row));
    }

    /** A constant's deviation is 0. MOA's is the rounding error, by which its leaves then divide. */
    @Override
    public double computeSD(double squares, double sum, double count) {
        return squares - sum * sum / count > 1e-14 * squares ? super.computeSD(squares, sum, count) : 0;
    }

    @Override
    protected LeafNode newLeafNode() {
        maxID++;
        return new Leaf(this);
    }

    /** It answers as its parent did until it has a row of its own, where MOA's says 0. */
    private static final class Leaf extends LeafNode {
        private static final long serialVersionUID = 1L;

        private final double inherited;

        Leaf(FIMTDD tree) {
            super(tree);
            inherited = tree.prediction;
        }

        @Override
        public double getPredictionTargetMean(Instance row) {
            return examplesSeen > 0 ? super.getPredictionTargetMean(row) : inherited;
        }
    }

    @Override
    public String getPurposeString() {
        return "FIMT-DD whose answers do not depend on where the target's 0 lies.";
    }

    @Override
    public ImmutableCapabilities defineImmutableCapabilities() {
        return Views.all();
    }
}
