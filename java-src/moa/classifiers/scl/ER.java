package moa.classifiers.scl;

public final class ER extends ReplayStrategy {
    private static final long serialVersionUID = 1L;

    public ER() {
        super(10);
    }

    @Override
    public String getPurposeString() {
        return "Experience replay on a PyTorch network.";
    }
}
