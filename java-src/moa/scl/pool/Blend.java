package moa.scl.pool;

import java.io.Serializable;

/** How far to trust the fast learner over the slow one: Bayes' rule over a few fixed shares. */
final class Blend implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final double[] SHARES = {0, 0.5, 1};

    /** The chance, at each row, that another share has become the best. */
    private static final double CHANGE = 0.01;

    private final double[] beliefs = {1.0 / 3, 1.0 / 3, 1.0 / 3};

    double fastShare() {
        double share = 0;
        for (int i = 0; i < SHARES.length; i++) {
            share += beliefs[i] * SHARES[i];
        }
        return share;
    }

    void learn(double fastLikelihood, double slowLikelihood) {
        double total = 0;
        for (int i = 0; i < SHARES.length; i++) {
            total += beliefs[i] *= SHARES[i] * fastLikelihood + (1 - SHARES[i]) * slowLikelihood;
        }
        for (int i = 0; i < SHARES.length; i++) {
            beliefs[i] = (1 - CHANGE) * beliefs[i] / total + CHANGE / SHARES.length;
        }
    }
}
