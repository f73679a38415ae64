package moa.scl.space;

import java.util.Arrays;
import java.util.List;

/** Points by column, along which the processor takes several distances at once. */
public final class Coordinates {
    /** So few points are taken faster by row. */
    private static final int FEW = 16;

    private final double[][] columns;
    private final double[][] rows;

    /** @param points at least one. They are kept, and must not change */
    public Coordinates(List<double[]> points) {
        rows = points.toArray(new double[0][]);
        columns = new double[points.get(0).length][];
        for (int c = 0; c < columns.length; c++) {
            columns[c] = new double[points.size()];
        }
        for (int i = 0; i < points.size(); i++) {
            double[] point = points.get(i);
            for (int c = 0; c < point.length; c++) {
                columns[c][i] = point[c];
            }
        }
    }

    /** To the first so many. Each is summed in the order of the coordinates. */
    public void squaredDistances(double[] from, int count, double[] into) {
        if (count <= FEW) {
            for (int i = 0; i < count; i += 4) {
                toFour(i, count - 1, from, into);
            }
            return;
        }
        Arrays.fill(into, 0, count, 0);
        int c = 0;
        for (; c + 3 < from.length; c += 4) {
            addFour(c, from, count, into);
        }
        for (; c < from.length; c++) {
            double[] column = columns[c];
            double value = from[c];
            for (int i = 0; i < count; i++) {
                into[i] += (value - column[i]) * (value - column[i]);
            }
        }
    }

    /** To four points from the first on; the last stands in for any beyond it. */
    private void toFour(int first, int last, double[] from, double[] into) {
        int second = Math.min(first + 1, last), third = Math.min(first + 2, last), fourth = Math.min(first + 3, last);
        double[] a = rows[first], b = rows[second], c = rows[third], d = rows[fourth];
        double toA = 0, toB = 0, toC = 0, toD = 0;
        for (int j = 0; j < from.length; j++) {
            double value = from[j];
            toA += (value - a[j]) * (value - a[j]);
            toB += (value - b[j]) * (value - b[j]);
            toC += (value - c[j]) * (value - c[j]);
            toD += (value - d[j]) * (value - d[j]);
        }
        into[first] = toA;
        into[second] = toB;
        into[third] = toC;
        into[fourth] = toD;
    }

    private void addFour(int c, double[] from, int count, double[] sums) {
        double[] ws = columns[c], xs = columns[c + 1], ys = columns[c + 2], zs = columns[c + 3];
        double w = from[c], x = from[c + 1], y = from[c + 2], z = from[c + 3];
        for (int i = 0; i < count; i++) {
            double first = w - ws[i], second = x - xs[i], third = y - ys[i], fourth = z - zs[i];
            sums[i] = sums[i] + first * first + second * second + third * third + fourth * fourth;
        }
    }
}
