package moa.scl.stack;

/** A linear model, fitted by recursive least squares that forgets. */
final class LeastSquares implements Expert {
    private static final long serialVersionUID = 1L;

    /** Its cost is the square of its inputs, so more than these are folded together. */
    private static final int MOST_INPUTS = 160;

    private static final double KEEP = 0.998;

    /** It stops forgetting at this mean variance, which inputs that never vary would drive past. */
    private static final double MOST_VARIANCE = 100;

    private final Inputs inputs;
    private final int width;
    private final double[][] covariance;
    private double[][] weights = new double[0][];

    LeastSquares(Inputs inputs, int width) {
        this.inputs = inputs;
        this.width = width;
        int size = Math.min(MOST_INPUTS, inputs.places(width)) + 1;
        covariance = new double[size][size];
        for (int i = 0; i < size; i++) {
            covariance[i][i] = 1;
        }
    }

    @Override
    public boolean needsHistory() {
        return width > inputs.features;
    }

    private double[] encoded(float[] row) {
        double[] z = new double[covariance.length];
        for (int j = 0; j < width; j++) {
            int place = inputs.place(j, row[j]);
            boolean negated = place >= MOST_INPUTS && place * 0x9E3779B9 < 0; // a hash, so that folding cancels out
            z[place % MOST_INPUTS] += negated ? -inputs.level(j, row[j]) : inputs.level(j, row[j]);
        }
        z[z.length - 1] = 1;
        return z;
    }

    @Override
    public void vote(Query query, int first) {
        double[] z = encoded(query.inputs);
        double[] vote = new double[query.outputs];
        for (int c = 0; c < Math.min(vote.length, weights.length); c++) {
            double output = Vectors.dot(weights[c], z);
            vote[c] = inputs.numeric ? inputs.target.unscaled(output) : Math.max(0, Math.min(1, output));
        }
        query.votes[first] = vote;
    }

    @Override
    public void learn(Query query, int first) {
        double[] z = encoded(query.inputs);
        double[] gain = new double[z.length];
        double trace = 0;
        for (int i = 0; i < z.length; i++) {
            trace += covariance[i][i];
            if (z[i] != 0) {
                Vectors.add(gain, z[i], covariance[i]);
            }
        }
        double spread = KEEP / query.weight + Math.max(0, Vectors.dot(gain, z));
        weights = Vectors.grown(weights, query.outputs, z.length);
        for (int c = 0; c < weights.length; c++) {
            double wanted = inputs.numeric ? inputs.target.scaled(query.label) : c == query.label ? 1 : 0;
            Vectors.add(weights[c], (wanted - Vectors.dot(weights[c], z)) / spread, gain);
        }
        Vectors.times(gain, 1 / Math.sqrt(spread)); // on both sides, so the matrix stays exactly symmetric
        double growth = trace < MOST_VARIANCE * z.length ? 1 / KEEP : 1;
        for (int i = 0; i < z.length; i++) {
            double[] row = covariance[i];
            double own = gain[i];
            for (int j = 0; j < row.length; j++) {
                row[j] = (row[j] - own * gain[j]) * growth;
            }
        }
    }
}
