package moa.scl.pool;

import java.util.Comparator;
import java.util.List;
import moa.scl.space.Points;

/** A concept's sample in the order of the stream, cut into eras of equal size. */
final class Past {
    static final int ERAS = 10;

    final Points points;

    Past(List<Sample> sample, int features) {
        sample.sort(Comparator.comparingLong(row -> row.position));
        points = Sample.points(sample, features);
    }

    int start(int era) {
        return era * points.size() / ERAS;
    }
}
