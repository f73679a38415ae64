package moa.scl.stack;

import java.util.Random;

/** Java's generator without its lock, which would take most of the time of growing a tree. */
final class Dice extends Random {
    private static final long serialVersionUID = 1L;

    private long state;

    Dice(long seed) {
        super(seed);
        state = new Random(seed).nextLong();
    }

    @Override
    protected int next(int bits) {
        state = state * 6364136223846793005L + 1442695040888963407L; // Knuth's constants
        return (int) (state >>> (Long.SIZE - bits));
    }

    int below(int bound) {
        return (int) ((long) next(31) * bound >>> 31);
    }
}
