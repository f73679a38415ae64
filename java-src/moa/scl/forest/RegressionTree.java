package moa.scl.forest;

import com.yahoo.labs.samoa.instances.Instance;
import moa.classifiers.trees.ARFFIMTDD;

/** The tree of MOA's regression forest. A new leaf answers as its parent did, where MOA's says 0. */
public final class RegressionTree extends ARFFIMTDD {
    private static final long serialVersionUID = 1L;

    /** For the row that is being learned, and so that of any leaf which it splits. */
    private double prediction;

    @Override
    public String getPurposeString() {
        return "ARFFIMTDD whose new leaves start from their parent's mean.";
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        prediction = treeRoot == null ? row.classValue() : treeRoot.getPrediction(row);
        super.trainOnInstanceImpl(row);
    }

    @Override
    protected LeafNode newLeafNode() {
        maxID++;
        return new Leaf(this);
    }

    private static final class Leaf extends LeafNode {
        private static final long serialVersionUID = 1L;

        private final double inherited;

        Leaf(RegressionTree tree) {
            super(tree, tree.subspaceSizeOption.getValue());
            inherited = tree.prediction;
        }

        @Override
        public double getPredictionTargetMean(Instance row) {
            return examplesSeen > 0 ? super.getPredictionTargetMean(row) : inherited;
        }
    }
}
