package moa.scl.stack;

import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import moa.scl.source.TextInstance;

/** Sparse models of a text's words: a logistic or linear regression, and for classes two kinds of naive Bayes. */
final class Words implements Expert {
    private static final long serialVersionUID = 1L;

    /** The code under which the bias is kept. */
    private static final int BIAS = -1;

    private static final double RATE = 0.35;
    private static final double SMOOTHING = 0.1;

    /** Words are not independent, so the evidence of n words counts as that of n to the power of 1 less this. */
    private static final double DEPENDENCE = 0.5;

    private static final class Word implements Serializable {
        private static final long serialVersionUID = 1L;

        // For each output.
        float[] weights = new float[0];
        float[] counts = new float[0];

        float count;
        float squaredErrors;
    }

    private final Inputs inputs;
    private final Map<Integer, Word> words = new HashMap<>();

    /** For each feature that words are folded into, the code of its commonest word. */
    private final int[] commonest;

    /** The words so far of each class. */
    private double[] totals = new double[0];

    Words(Inputs inputs, int hashed) {
        this.inputs = inputs;
        commonest = IntStream.range(0, hashed).toArray();
    }

    /** A row that was built from an array has only the folded features, and each is taken for its commonest word. */
    int[] of(Instance instance) {
        if (instance instanceof TextInstance) {
            return ((TextInstance) instance).words;
        }
        return IntStream.range(0, commonest.length)
                .filter(i -> instance.value(inputs.features + i) > 0)
                .map(i -> commonest[i])
                .toArray();
    }

    @Override
    public int votes() {
        return inputs.numeric ? 1 : 3;
    }

    private Word[] known(Query query) {
        return IntStream.concat(IntStream.of(BIAS), Arrays.stream(query.words))
                .filter(words::containsKey)
                .mapToObj(words::get)
                .toArray(Word[]::new);
    }

    private double[] regression(Word[] known, int length) {
        double[] outputs = new double[length];
        for (Word word : known) {
            for (int c = 0; c < Math.min(length, word.weights.length); c++) {
                outputs[c] += word.weights[c];
            }
        }
        return inputs.numeric ? outputs : Vectors.softmax(outputs);
    }

    @Override
    public void vote(Query query, int first) {
        Word[] known = known(query);
        double[] outputs = regression(known, query.outputs);
        query.votes[first] = inputs.numeric ? new double[] {inputs.target.unscaled(outputs[0])} : outputs;
        if (inputs.numeric || known.length == 0) {
            return;
        }
        double total = Arrays.stream(totals).sum();
        double[] bayes = new double[query.outputs];
        double[] telling = new double[query.outputs];
        for (int i = 1; i < known.length; i++) {
            for (int c = 0; c < totals.length; c++) {
                double count = c < known[i].counts.length ? known[i].counts[c] : 0;
                double expected = (totals[c] + 1) / (total + totals.length);
                double added = SMOOTHING * totals.length;
                double share = (count + added * expected) / (known[i].count + added);
                bayes[c] += Math.log(share / expected);
                telling[c] = Math.max(telling[c], count / (known[i].count + 1));
            }
        }
        query.votes[first + 1] = Vectors.softmax(Vectors.times(bayes, Math.pow(known.length, -DEPENDENCE)));
        query.votes[first + 2] = telling;
    }

    /** The regression takes a step of AdaGrad, with one rate for each word. */
    @Override
    public void learn(Query query, int first) {
        words.computeIfAbsent(BIAS, code -> new Word());
        Arrays.stream(query.words).forEach(code -> words.computeIfAbsent(code, unknown -> new Word()));
        Word[] known = known(query);
        int label = inputs.numeric ? 0 : (int) query.label;
        double[] errors = Vectors.times(regression(known, query.outputs), -1);
        errors[label] += inputs.numeric ? inputs.target.scaled(query.label) : 1;
        Vectors.times(errors, query.weight);
        double squaredError = Vectors.dot(errors, errors);
        for (Word word : known) {
            if (word.weights.length < query.outputs) {
                word.weights = Arrays.copyOf(word.weights, query.outputs);
                word.counts = Arrays.copyOf(word.counts, query.outputs);
            }
            word.squaredErrors = (float) (0.999 * word.squaredErrors + squaredError);
            double rate = (inputs.numeric ? 1.0 / known.length : RATE) / Math.sqrt(word.squaredErrors + 1);
            for (int c = 0; c < errors.length; c++) {
                word.weights[c] += (float) (rate * errors[c]);
            }
            word.counts[label] += (float) query.weight;
            word.count += (float) query.weight;
        }
        totals = Arrays.copyOf(totals, Math.max(totals.length, query.outputs));
        totals[label] += query.weight * query.words.length;
        for (int code : query.words) {
            Word rival = words.get(commonest[code % commonest.length]);
            if (rival == null || rival.count < words.get(code).count) {
                commonest[code % commonest.length] = code;
            }
        }
    }
}
