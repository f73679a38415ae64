package moa.classifiers.scl;

import moa.classifiers.Regressor;

public final class ER extends ReplayStrategy implements Regressor {
    private static final long serialVersionUID = 1L;

    public ER() {
        super(10);
    }

    @Override
    public String getPurposeString() {
        return "Experience replay on a PyTorch network.";
    }
}
