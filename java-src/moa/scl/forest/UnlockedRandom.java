package moa.scl.forest;

import java.util.Random;

/** The very numbers of {@link Random}, by the formula in its specification, for one thread alone. */
public final class UnlockedRandom extends Random {
    private static final long serialVersionUID = 1L;

    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final int BITS = 48;

    private long state;

    public UnlockedRandom(long seed) {
        super(seed);
        state = seed ^ MULTIPLIER;
    }

    @Override
    protected int next(int bits) {
        state = (state * MULTIPLIER + 11) & ((1L << BITS) - 1);
        return (int) (state >>> (BITS - bits));
    }
}
