package moa.scl.stack;

import java.io.Serializable;

/** A Kalman filter on weights that drift. It learns in tens of rows, though its inputs are much alike. */
final class Kalman implements Serializable {
    private static final long serialVersionUID = 1L;

    final double[] weights;

    private final double[][] covariance;
    private final double firstVariance;
    private final double drift;

    /** @param drift the variance that each weight gains in a step, up to its first */
    Kalman(int size, double firstVariance, double drift) {
        this.firstVariance = firstVariance;
        this.drift = drift;
        weights = new double[size];
        covariance = new double[size][size];
        for (int i = 0; i < size; i++) {
            covariance[i][i] = firstVariance;
        }
    }

    /** A step on a loss whose slope along these inputs is minus {@code error}, with this curvature. */
    void step(double[] inputs, double error, double curvature) {
        double[] gain = new double[weights.length];
        for (int i = 0; i < gain.length; i++) {
            Vectors.add(gain, inputs[i], covariance[i]);
        }
        double spread = 1 + curvature * Math.max(0, Vectors.dot(gain, inputs));
        if (!Double.isFinite(spread * error)) {
            return;
        }
        Vectors.add(weights, error / spread, gain);
        Vectors.times(gain, Math.sqrt(curvature / spread)); // on both sides, so the matrix stays exactly symmetric
        for (int i = 0; i < gain.length; i++) {
            Vectors.add(covariance[i], -gain[i], gain);
            covariance[i][i] += covariance[i][i] < firstVariance ? drift : 0;
        }
    }
}
