package moa.scl.drift;

/** Watches a mean and a spread. */
final class NumericColumn extends Column {
    private static final long serialVersionUID = 1L;

    /** Beyond it, sums of squares could overflow. */
    private static final double LARGEST = 1e100;

    private final double[] block = new double[Track.BLOCK];
    private final Track values = new Track();
    private int count;

    NumericColumn(String name) {
        super(name);
    }

    void add(double value) {
        if (!Double.isNaN(value)) {
            block[count++] = Math.abs(value) > LARGEST ? Math.copySign(LARGEST, value) : value;
        }
    }

    @Override
    int summarise() {
        int present = count;
        values.add(Moments.fenced(block, present));
        count = 0;
        return present;
    }

    @Override
    void compare() {
        report("mean", null, find("mean", values, Statistic.MEAN, step -> true));
        report("spread", null, find("spread", values, Statistic.SPREAD, step -> true));
    }
}
