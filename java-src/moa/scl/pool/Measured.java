package moa.scl.pool;

/**
 * A row with a numeric target, whose votes are one number, or NaN. Errors are read against a
 * tolerance, that of the concept which was active when the row came, so the target's unit is of no matter.
 */
final class Measured extends Sample {
    private static final long serialVersionUID = 1L;

    /** Bounds what one label can say against a model. */
    private static final double LEAST_LIKELIHOOD = 1e-4;

    private static final double ABSTAINER_LIKELIHOOD = 0.05;

    /** So that rounding is no error to a model that has been exact. */
    private static final double ROUNDING = 1e-9;

    private final double value;
    private final double tolerance;

    /** That of the concept which it is filed under; NaN if that abstained. */
    double error;

    /** @param value NaN if it has none */
    Measured(double[] x, double value, double weight, long position, double tolerance) {
        super(x, Double.isNaN(value) ? -1 : 0, weight, position);
        this.value = value;
        this.tolerance = Math.max(tolerance, ROUNDING * Math.abs(value) + Double.MIN_NORMAL);
    }

    @Override
    double target() {
        return value;
    }

    @Override
    boolean isMissedBy(double[] vote) {
        return isLabelled() && !(Math.abs(vote[0] - value) <= tolerance);
    }

    @Override
    void note(double[] vote) {
        super.note(vote);
        error = Math.abs(vote[0] - value);
    }

    /** Falls with the squared error, as Cauchy's density does: of two bad models, the better still leads. */
    @Override
    double likelihood(double[] vote) {
        double size = (vote[0] - value) / tolerance;
        return Double.isNaN(size) ? ABSTAINER_LIKELIHOOD : Math.max(LEAST_LIKELIHOOD, 1 / (1 + size * size));
    }

    @Override
    int agreement(double[] one, double[] other) {
        if (Double.isNaN(one[0]) && Double.isNaN(other[0])) {
            return 0;
        }
        return Math.abs(one[0] - other[0]) <= tolerance ? 1 : -1;
    }
}
