package moa.scl.stack;

import java.io.Serializable;
import java.util.Arrays;

/** How often the nearest row's class has been right, by how old that row was and how near. */
final class Reliability implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int AGES = 8;
    private static final int NEARNESSES = 4;

    /** The place that counts the rows of every kind. */
    private static final int ANY = AGES * NEARNESSES;

    private static final double KEEP = 0.995;

    /** So many rows' worth of the rate over all kinds are added to each kind. */
    private static final double PRIOR = 4;

    // For each class and kind.
    private double[][] hits = new double[0][];
    private double[][] tries = new double[0][];

    private double[] classCounts = new double[0];

    /** @param farthest the distance of the last of the neighbours */
    static int kind(long age, double nearest, double farthest) {
        int nearness = nearest == 0 ? 0 : nearest < 0.1 * farthest ? 1 : nearest < 0.4 * farthest ? 2 : 3;
        return Math.min(AGES - 1, (Long.SIZE - Long.numberOfLeadingZeros(age)) / 2) * NEARNESSES + nearness;
    }

    /** The other classes share what is left, by how common they are. */
    double[] vote(int nearest, int kind, int classes) {
        double right = 0.5;
        if (nearest < hits.length) {
            right = (hits[nearest][ANY] + 0.5) / (tries[nearest][ANY] + 1);
            right = (hits[nearest][kind] + PRIOR * right) / (tries[nearest][kind] + PRIOR);
        }
        double[] vote = Arrays.copyOf(classCounts, classes);
        vote[nearest] = 0;
        Vectors.times(vote, (1 - right) / (Arrays.stream(vote).sum() + 1e-9));
        vote[nearest] = right;
        return vote;
    }

    void learn(int nearest, int kind, int label) {
        int known = hits.length;
        int classes = Math.max(nearest, label) + 1;
        if (classes > known) {
            hits = Vectors.grown(hits, classes, ANY + 1);
            tries = Vectors.grown(tries, classes, ANY + 1);
            classCounts = Arrays.copyOf(classCounts, classes);
        }
        Vectors.times(classCounts, 0.999)[label]++;
        for (int place : new int[] {kind, ANY}) {
            hits[nearest][place] = KEEP * hits[nearest][place] + (nearest == label ? 1 : 0);
            tries[nearest][place] = KEEP * tries[nearest][place] + 1;
        }
    }
}
