package moa.classifiers.scl;

import moa.classifiers.Regressor;

public final class Naive extends Strategy implements Regressor {
    private static final long serialVersionUID = 1L;

    @Override
    public String getPurposeString() {
        return "Fine-tuning of a PyTorch network, with nothing against forgetting.";
    }
}
