package moa.scl.stack;

import java.io.Serializable;
import java.util.Arrays;

/** How much each column counts in a distance: positive weights with a mean of 1. */
final class ColumnWeights implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final double LEAST = 0.01;
    private static final double LONGEST_STEP = 4;
    private static final int GRADIENT_MEMORY = 1000;

    /** The rate falls as the root of the steps over the first number, until they reach the second. */
    private static final double SLOWING = 500;

    private static final int MOST_STEPS = 50_000;

    private final double rate;
    private final double[] weights;
    private final double[] squares;
    private int steps;

    ColumnWeights(int width, double rate) {
        this.rate = rate;
        weights = new double[width];
        squares = new double[width];
        Arrays.fill(weights, 1);
    }

    double of(int column) {
        return weights[column];
    }

    /** A step on the logs of the weights, scaled as in RMSProp. */
    void step(double[] gradient) {
        steps = Math.min(steps + 1, MOST_STEPS);
        double meanSquare = 0;
        for (int j = 0; j < weights.length; j++) {
            squares[j] += (gradient[j] * gradient[j] - squares[j]) / Math.min(steps, GRADIENT_MEMORY);
            meanSquare += squares[j] / weights.length;
        }
        double length = rate / Math.sqrt(1 + steps / SLOWING);
        double total = 0;
        for (int j = 0; j < weights.length; j++) {
            double step = gradient[j] / Math.sqrt(0.9 * squares[j] + 0.1 * meanSquare + Double.MIN_NORMAL);
            total += weights[j] *= 1 + length * Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step));
        }
        for (int j = 0; j < weights.length; j++) {
            weights[j] = Math.max(LEAST, weights[j] * weights.length / total);
        }
    }
}
