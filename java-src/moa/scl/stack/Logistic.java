package moa.scl.stack;

/** A softmax regression on the features, which takes a step of AdaGrad at each row. */
final class Logistic implements Expert {
    private static final long serialVersionUID = 1L;

    private static final double RATE = 0.3;

    /** What the sums of squared gradients keep of themselves in a step. */
    private static final double KEEP = 0.999;

    private final Inputs inputs;

    /** For each place of the inputs' code, and last for the bias. */
    private final double[] squares;

    private double[][] weights = new double[0][];

    Logistic(Inputs inputs) {
        this.inputs = inputs;
        squares = new double[inputs.places(inputs.features) + 1];
    }

    private int place(int column, float[] row) {
        return column < inputs.features ? inputs.place(column, row[column]) : squares.length - 1;
    }

    private double level(int column, float[] row) {
        return column < inputs.features ? inputs.level(column, row[column]) : 1;
    }

    private double[] shares(Query query) {
        double[] logits = new double[query.outputs];
        for (int j = 0; j <= inputs.features; j++) {
            int place = place(j, query.inputs);
            double level = level(j, query.inputs);
            for (int c = 0; c < Math.min(logits.length, weights.length); c++) {
                logits[c] += weights[c][place] * level;
            }
        }
        return Vectors.softmax(logits);
    }

    @Override
    public void vote(Query query, int first) {
        query.votes[first] = shares(query);
    }

    @Override
    public void learn(Query query, int first) {
        weights = Vectors.grown(weights, query.outputs, squares.length);
        double[] errors = Vectors.times(shares(query), -query.weight);
        errors[(int) query.label] += query.weight;
        double squaredError = Vectors.dot(errors, errors);
        for (int j = 0; j <= inputs.features; j++) {
            int place = place(j, query.inputs);
            double level = level(j, query.inputs);
            squares[place] = KEEP * squares[place] + squaredError * level * level;
            double step = RATE * level / Math.sqrt(squares[place] + 0.1);
            for (int c = 0; c < errors.length; c++) {
                weights[c][place] += step * errors[c];
            }
        }
    }
}
