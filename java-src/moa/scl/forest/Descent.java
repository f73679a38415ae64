package moa.scl.forest;

/**
 * The vote of many {@link RandomTree}s. Which way a row goes is hard to predict, so the trees step
 * down together without a branch, and each drops out once it has reached a leaf.
 */
public final class Descent {
    private Descent() {}

    /** Adds the class shares of the row's leaf in each of the first so many trees, in their order. */
    public static void vote(RandomTree[] trees, int count, double[] x, double[] votes) {
        if (count == 0 || !RandomTree.isPlain(x, trees[0].nominal)) {
            for (int tree = 0; tree < count; tree++) {
                trees[tree].vote(x, votes);
            }
            return;
        }
        long[][] packed = new long[count][];
        for (int tree = 0; tree < count; tree++) {
            packed[tree] = trees[tree].packed();
        }
        int[] places = new int[count];
        for (int first = 0; first < count; first += Long.SIZE) {
            for (long going = RandomTree.lowBits(Math.min(Long.SIZE, count - first)); going != 0; ) {
                going = step(packed, places, first, going, x);
            }
        }
        for (int tree = 0; tree < count; tree++) {
            int outcome = ~places[tree];
            if (outcome % 2 == 0) {
                votes[outcome / 2]++;
            } else {
                trees[tree].addShares(outcome / 2, votes);
            }
        }
    }

    /**
     * Two words for each node: its threshold; and its feature and the place of its first child. For that
     * place a leaf has the complement of its outcome: twice its only class, or else twice its number plus 1.
     */
    static long[] pack(int[] feature, double[] value, int[] next, int[] labels) {
        long[] nodes = new long[2 * feature.length];
        for (int node = 0; node < feature.length; node++) {
            if (feature[node] == RandomTree.LEAF) {
                int outcome = value[node] == 1 ? 2 * labels[next[node]] : 2 * node + 1;
                nodes[2 * node] = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
                nodes[2 * node + 1] = Integer.toUnsignedLong(~outcome);
            } else {
                // Adding 0 turns -0 into 0, so that a tie never gives a gap with a sign.
                nodes[2 * node] = Double.doubleToRawLongBits(value[node] + 0.0);
                nodes[2 * node + 1] = (long) feature[node] << Integer.SIZE | 2 * next[node];
            }
        }
        return nodes;
    }

    /**
     * @param going a bit for each tree, counted from the first, that is to take a step
     * @return the same, without those that were at a leaf
     */
    private static long step(long[][] packed, int[] places, int first, long going, double[] x) {
        long still = going;
        for (long left = going; left != 0; left &= left - 1) {
            int bit = Long.numberOfTrailingZeros(left);
            long[] nodes = packed[first + bit];
            int at = places[first + bit];
            long link = nodes[at + 1];
            double gap = Double.longBitsToDouble(nodes[at]) - x[(int) (link >> Integer.SIZE)];
            places[first + bit] = (int) link + 2 * RandomTree.sign(gap);
            still ^= (long) ((int) link >>> 31) << bit;
        }
        return still;
    }
}
