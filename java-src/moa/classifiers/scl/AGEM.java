package moa.classifiers.scl;

import moa.classifiers.Regressor;

public final class AGEM extends ReplayStrategy implements Regressor {
    private static final long serialVersionUID = 1L;

    public AGEM() {
        super(200);
    }

    @Override
    public String getPurposeString() {
        return "Averaged gradient episodic memory on a PyTorch network.";
    }
}
