package moa.scl.score;

/**
 * The sums behind RMSE, MAE and R². Stored as no row, or one: the weight, the labels' mean, their
 * squared deviations from it, the squared errors and the absolute errors.
 */
public final class Errors implements Tally, Sums {
    private static final long serialVersionUID = 1L;

    private double total;
    private double mean;
    private double deviations;
    private double squared;
    private double absolute;

    /** From the stored form, which may be null. */
    public static Errors of(double[][] stored) {
        Errors errors = new Errors();
        if (stored != null && stored.length > 0) {
            errors.total = stored[0][0];
            errors.mean = stored[0][1];
            errors.deviations = stored[0][2];
            errors.squared = stored[0][3];
            errors.absolute = stored[0][4];
        }
        return errors;
    }

    /** By Welford's update, so that labels far from 0 keep their variance. */
    @Override
    public void add(double label, double prediction, double weight) {
        double gap = label - mean;
        total += weight;
        mean += gap * (weight / total);
        deviations += weight * gap * (label - mean);
        squared += weight * (label - prediction) * (label - prediction);
        absolute += weight * Math.abs(label - prediction);
    }

    @Override
    public void absorb(Sums other) {
        Errors more = (Errors) other;
        if (more.total > 0) {
            double gap = more.mean - mean;
            double share = more.total / (total + more.total);
            deviations += more.deviations + gap * gap * total * share;
            mean += gap * share;
            total += more.total;
            squared += more.squared;
            absolute += more.absolute;
        }
    }

    @Override
    public void write(Sheet sheet) {
        sheet.put("rmse", rmse());
        sheet.put("mae", mae());
        sheet.put("r2", r2());
    }

    void fade(double factor) {
        total *= factor;
        deviations *= factor;
        squared *= factor;
        absolute *= factor;
    }

    /** 0 while there are no labels. */
    double mean() {
        return mean;
    }

    public double rmse() {
        return Math.sqrt(squared / total);
    }

    public double mae() {
        return absolute / total;
    }

    /** NaN unless the labels vary. */
    public double r2() {
        return deviations > 0 ? 1 - squared / deviations : Double.NaN;
    }

    @Override
    public double[][] stored() {
        return total == 0 ? new double[0][] : new double[][] {{total, mean, deviations, squared, absolute}};
    }
}
