package moa.scl.drift;

/** What is compared between two windows of rows. */
enum Statistic {
    MEAN {
        @Override
        double affinity(Moments a, Moments b) {
            return Math.exp(-Math.pow(a.mean - b.mean, 2) / (4 * (a.variance() + b.variance())));
        }
    },
    SPREAD {
        @Override
        double of(Moments values) {
            return Math.sqrt(values.variance());
        }

        @Override
        double affinity(Moments a, Moments b) {
            // The spread of a flag, or of a column that is mostly one value, only repeats its mean.
            boolean varied = a.inner > a.count / 4 || b.inner > b.count / 4;
            return varied ? Math.sqrt(2 * of(a) * of(b) / (a.variance() + b.variance())) : 1;
        }
    },
    SHARE {
        @Override
        double affinity(Moments a, Moments b) {
            return Math.sqrt(a.mean * b.mean) + Math.sqrt((1 - a.mean) * (1 - b.mean));
        }
    };

    /** NaN without values. */
    double of(Moments values) {
        return values.count == 0 ? Double.NaN : values.mean;
    }

    /** Bhattacharyya's coefficient. For two normal curves, it is the mean's times the spread's. */
    abstract double affinity(Moments a, Moments b);

    /** Hellinger's distance, from 0 to 1. */
    double distance(Moments a, Moments b) {
        return Math.sqrt(Math.max(0, 1 - affinity(a, b)));
    }
}
