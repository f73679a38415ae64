package moa.scl.drift;

/** The count, mean and spread of some values. A share is the mean of values that are 0 or 1. */
final class Moments {
    static final int NUMBERS = 4;
    static final Moments NONE = new Moments(0, 0, 0, 0);

    final double count;
    final double mean;
    final double squares;

    /** The values that lie strictly between the least and the greatest of their block. */
    final double inner;

    Moments(double count, double mean, double squares, double inner) {
        this.count = count;
        this.mean = mean;
        this.squares = squares;
        this.inner = inner;
    }

    static Moments share(int part, int whole) {
        return whole == 0 ? NONE : new Moments(whole, (double) part / whole, 0, 0);
    }

    /**
     * Far outliers are pulled in to a fence. That lies beyond the third value from each end, by
     * the distance between those two, which a normal sample all but never reaches.
     */
    static Moments fenced(double[] values, int count) {
        if (count == 0) {
            return NONE;
        }
        double least = Double.POSITIVE_INFINITY, most = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < count; i++) {
            least = Math.min(least, values[i]);
            most = Math.max(most, values[i]);
        }
        double third = (most - least) / 3, sum = 0, squares = 0;
        long below = 0, above = 0, inner = 0;
        for (int i = 0; i < count; i++) {
            double gap = values[i] - least, rest = most - values[i];
            sum += gap;
            squares += gap * gap;
            below += isNegative(gap - third);
            above += isNegative(rest - third);
            inner += isNegative(0 - gap) & isNegative(0 - rest);
        }
        // With three values in each outer third of the range, none lies beyond a fence.
        return below >= 3 && above >= 3 ? around(least, count, sum, squares, inner) : pulledIn(values, count);
    }

    /** 1 or 0, without a branch to be mispredicted. */
    private static long isNegative(double value) {
        return Double.doubleToRawLongBits(value) >>> 63;
    }

    private static Moments around(double origin, int count, double sum, double squares, long inner) {
        return new Moments(count, origin + sum / count, Math.max(0, squares - sum * sum / count), inner);
    }

    private static Moments pulledIn(double[] values, int count) {
        double least = Double.POSITIVE_INFINITY, second = least, low = least;
        double most = Double.NEGATIVE_INFINITY, next = most, high = most;
        for (int i = 0; i < count; i++) {
            double value = values[i];
            if (value < low) {
                low = Math.max(value, second);
                second = Math.max(least, Math.min(value, second));
                least = Math.min(value, least);
            }
            if (value > high) {
                high = Math.min(value, next);
                next = Math.min(most, Math.max(value, next));
                most = Math.max(value, most);
            }
        }
        boolean fences = count >= 20 && low < high;
        double floor = fences ? low - (high - low) : least;
        double ceiling = fences ? high + (high - low) : most;
        double origin = fences ? low : least; // so that equal values have no spread at all
        double sum = 0, squares = 0;
        int inner = 0;
        for (int i = 0; i < count; i++) {
            double value = values[i];
            double gap = (value < floor ? floor : value > ceiling ? ceiling : value) - origin;
            sum += gap;
            squares += gap * gap;
            inner += value > least & value < most ? 1 : 0;
        }
        return around(origin, count, sum, squares, inner);
    }

    Moments plus(Moments other) {
        if (count == 0 || other.count == 0) {
            return count == 0 ? other : this;
        }
        double all = count + other.count;
        double gap = other.mean - mean;
        double between = gap * gap * count * other.count / all;
        return new Moments(all, mean + gap * other.count / all, squares + other.squares + between, inner + other.inner);
    }

    double variance() {
        return squares / count;
    }
}
