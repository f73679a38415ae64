package moa.scl.forest;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Random;

/**
 * A decision tree that is grown once, from rows at hand. Each split is the best of some random
 * ones by Gini impurity, after Geurts, Ernst and Wehenkel (2006). A threshold lies midway between
 * two rows, so the scale of a feature does not matter.
 */
public final class RandomTree implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A split is judged on no more of its node's rows than this. */
    private static final int MOST_JUDGED = 2 * Long.SIZE;

    private static final int FEWEST_TRIES = 16;
    private static final int FIRST_NODES = 255;
    static final int LEAF = -1;

    final boolean[] nominal;

    // For each node: its feature and value, and its first child, which the second follows.
    // A leaf has in their place how many classes it holds, and where they start among the shares.
    private int[] feature;
    private double[] value;
    private int[] next;

    private int[] labels;
    private float[] shares;

    /** The nodes again, for a {@link Descent}. Null until it is needed. */
    private transient long[] packed;

    /**
     * @param rows the indices of the rows to grow from, in random order; they are rearranged
     * @param plain true only if all features of all rows are finite numbers, which is faster
     * @param thrifty whether to try no more than two splits for each of a node's rows
     */
    public RandomTree(double[][] x, int[] y, int[] rows, boolean[] nominal, boolean plain, Random random, boolean thrifty) {
        this.nominal = nominal;
        new Grower(x, y, rows, plain, random, thrifty).grow();
    }

    /** As in {@link #vote}: 0 for left, and 1 for right or missing. Growing is faster without a branch here. */
    private static int side(boolean nominal, double test, double found) {
        double gap = nominal ? 0.0 - Math.abs(test - found) : test - found + 0.0;
        if (Double.isNaN(gap)) {
            return found == test ? 0 : 1; // two infinities may be equal
        }
        return sign(gap);
    }

    /** 1 below 0, and for -0. */
    static int sign(double gap) {
        return (int) (Double.doubleToRawLongBits(gap) >>> 63);
    }

    /** @param count from 1 to 64 */
    static long lowBits(int count) {
        return -1L >>> Long.SIZE - count;
    }

    /** Adds the class shares of the row's leaf. */
    void vote(double[] x, double[] votes) {
        int node = 0;
        for (int at; (at = feature[node]) != LEAF; ) {
            node = next[node] + ((nominal[at] ? x[at] == value[node] : x[at] <= value[node]) ? 0 : 1);
        }
        addShares(node, votes);
    }

    /** Whether a row has features, and all are finite numbers. */
    public static boolean isPlain(double[] x, boolean[] nominal) {
        for (int at = 0; at < nominal.length; at++) {
            if (nominal[at] || !Double.isFinite(x[at])) {
                return false;
            }
        }
        return x.length > 0;
    }

    long[] packed() {
        return packed == null ? packed = Descent.pack(feature, value, next, labels) : packed;
    }

    void addShares(int leaf, double[] votes) {
        for (int i = next[leaf], end = i + (int) value[leaf]; i < end; i++) {
            votes[labels[i]] += shares[i];
        }
    }

    private final class Grower {
        private final double[][] x;
        private final int[] y;
        private final int[] rows;
        private final boolean plain;
        private final Random random;
        private final boolean thrifty;
        private final int[] total;
        private final double[][] judged = new double[MOST_JUDGED][];

        /** For each class, a bit for each judged row that has it, in two words. */
        private final long[] members;

        private final int mostTries = (int) Math.max(FEWEST_TRIES, 2 * Math.sqrt(nominal.length));
        private int entries;

        // Where each node's rows are.
        private int[] starts = {0};
        private int[] ends;

        /** The judged rows that the best split sends right, likewise in two words. */
        private final long[] sentRight = new long[2];

        Grower(double[][] x, int[] y, int[] rows, boolean plain, Random random, boolean thrifty) {
            this.x = x;
            this.thrifty = thrifty;
            this.y = y;
            this.rows = rows;
            this.plain = plain;
            this.random = random;
            int last = 0;
            for (int label : y) {
                last = Math.max(last, label);
            }
            total = new int[last + 1];
            members = new long[2 * total.length];
        }

        void grow() {
            feature = next = labels = new int[0];
            value = new double[0];
            shares = new float[0];
            ends = new int[] {rows.length};
            resize(Math.min(FIRST_NODES, 2 * rows.length));
            int nodes = 1;
            for (int node = 0; node < nodes; node++) {
                int start = starts[node];
                int end = ends[node];
                if (isPure(start, end) || !chooseSplit(node, start, end)) {
                    makeLeaf(node, start, end);
                    continue;
                }
                if (nodes + 2 > feature.length) {
                    resize(2 * nodes + 1);
                }
                next[node] = nodes;
                starts[nodes] = start;
                ends[nodes] = starts[nodes + 1] = partition(node, start, end);
                ends[nodes + 1] = end;
                nodes += 2;
            }
            resize(nodes);
            labels = Arrays.copyOf(labels, entries);
            shares = Arrays.copyOf(shares, entries);
        }

        private void resize(int nodes) {
            feature = Arrays.copyOf(feature, nodes);
            value = Arrays.copyOf(value, nodes);
            next = Arrays.copyOf(next, nodes);
            starts = Arrays.copyOf(starts, nodes);
            ends = Arrays.copyOf(ends, nodes);
        }

        private boolean isPure(int start, int end) {
            for (int i = start + 1; i < end; i++) {
                if (y[rows[i]] != y[rows[start]]) {
                    return false;
                }
            }
            return true;
        }

        private boolean chooseSplit(int node, int start, int end) {
            int count = Math.min(MOST_JUDGED, end - start);
            Arrays.fill(members, 0);
            for (int i = 0; i < count; i++) {
                int row = rows[start + (count < MOST_JUDGED ? i : (int) ((long) i * (end - start) / MOST_JUDGED))];
                judged[i] = x[row];
                members[2 * y[row] + i / Long.SIZE] |= 1L << i;
            }
            double best = 0;
            int tries = thrifty ? Math.min(mostTries, 2 * count) : mostTries;
            // Features that are constant here do not use up a try, within reason.
            for (int tried = 0, drawn = 0; tried < tries && drawn < 8 * tries; drawn++) {
                int at = random.nextInt(nominal.length);
                double one = judged[random.nextInt(count)][at];
                double other = judged[random.nextInt(count)][at];
                double test = nominal[at] || Double.isNaN(other) ? one : one / 2 + other / 2;
                long low = rightOf(at, test, 0, Math.min(count, Long.SIZE));
                long high = count > Long.SIZE ? rightOf(at, test, Long.SIZE, count) : 0;
                double purity = purity(low, high, count);
                tried += purity > 0 ? 1 : 0;
                if (purity > best) {
                    best = purity;
                    feature[node] = at;
                    value[node] = test;
                    sentRight[0] = low;
                    sentRight[1] = high;
                }
            }
            return best > 0;
        }

        /** Rises as the Gini impurity of the two sides falls; 0 if one of them is empty. */
        private double purity(long low, long high, int count) {
            int rights = Long.bitCount(low) + Long.bitCount(high);
            if (rights == 0 || rights == count) {
                return 0;
            }
            int leftSquares = 0;
            int rightSquares = 0;
            for (int i = 0; i < members.length; i += 2) {
                int left = Long.bitCount(members[i] & ~low) + Long.bitCount(members[i + 1] & ~high);
                int right = Long.bitCount(members[i] & low) + Long.bitCount(members[i + 1] & high);
                leftSquares += left * left;
                rightSquares += right * right;
            }
            return (double) leftSquares / (count - rights) + (double) rightSquares / rights;
        }

        /** A bit for each of these judged rows that goes right. */
        private long rightOf(int at, double test, int from, int to) {
            long bits = 0;
            if (plain) {
                double threshold = test + 0.0; // never -0
                for (int i = to - 1; i >= from; i--) {
                    bits = 2 * bits + sign(threshold - judged[i][at]);
                }
                return bits;
            }
            boolean isNominal = nominal[at];
            for (int i = to - 1; i >= from; i--) {
                bits = 2 * bits + side(isNominal, test, judged[i][at]);
            }
            return bits;
        }

        /** Each row that goes left changes places with the first that has gone right. */
        private int partition(int node, int start, int end) {
            int middle = start;
            for (int from = start; from < end; from += Long.SIZE) {
                int count = Math.min(Long.SIZE, end - from);
                boolean allJudged = end - start <= MOST_JUDGED;
                long right = allJudged ? sentRight[(from - start) / Long.SIZE] : rightOfSplit(node, from, count);
                for (long left = ~right & lowBits(count); left != 0; left &= left - 1) {
                    int i = from + Long.numberOfTrailingZeros(left);
                    int row = rows[i];
                    rows[i] = rows[middle];
                    rows[middle++] = row;
                }
            }
            return middle;
        }

        /** A bit for each of so many of a node's rows that goes right. */
        private long rightOfSplit(int node, int from, int count) {
            int at = feature[node];
            double test = value[node];
            long bits = 0;
            if (plain) {
                for (int i = from + count - 1; i >= from; i--) {
                    bits = 2 * bits + sign(test + 0.0 - x[rows[i]][at]);
                }
                return bits;
            }
            for (int i = from + count - 1; i >= from; i--) {
                bits = 2 * bits + side(nominal[at], test, x[rows[i]][at]);
            }
            return bits;
        }

        private void makeLeaf(int node, int start, int end) {
            Arrays.fill(total, 0);
            for (int i = start; i < end; i++) {
                total[y[rows[i]]]++;
            }
            if (entries + total.length > labels.length) {
                labels = Arrays.copyOf(labels, 2 * entries + total.length);
                shares = Arrays.copyOf(shares, labels.length);
            }
            feature[node] = LEAF;
            next[node] = entries;
            for (int label = 0; label < total.length; label++) {
                if (total[label] > 0) {
                    labels[entries] = label;
                    shares[entries++] = (float) total[label] / (end - start);
                }
            }
            value[node] = entries - next[node];
        }
    }
}
