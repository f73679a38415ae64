package moa.classifiers.scl;

public final class Naive extends Strategy {
    private static final long serialVersionUID = 1L;

    @Override
    public String getPurposeString() {
        return "Fine-tuning of a PyTorch network, with nothing against forgetting.";
    }
}
