package moa.scl.stack;

import java.util.stream.IntStream;

/** The slow expert for numbers: a forest on an even sample of all rows so far. */
final class SlowForest implements Expert.Slow {
    private static final long serialVersionUID = 1L;

    /** The recent rows' share nearby, over their share of the sample, from which they have all the say. */
    private static final double FULL_SAY = 0.5;

    private final Window recent;
    private final Window sample;
    private final Forest forest;
    private final Dice dice;

    /** For each slot of the sample, its row's place among all. */
    private final long[] rows;

    /** The chance that a row is kept. It halves whenever the sample is full. */
    private double chance = 1;

    SlowForest(Inputs inputs, Window recent, Dice dice) {
        this.recent = recent;
        this.dice = dice;
        sample = new Window(inputs.features, recent.capacity);
        forest = new Forest(inputs, sample, inputs.features, dice);
        rows = new long[sample.capacity];
    }

    @Override
    public void vote(Query query, int first) {
        forest.vote(query, first);
    }

    @Override
    public double presentSay(Query query) {
        double overall = Math.min(1, chance * recent.size() / sample.size());
        double nearby = forest.meanOverVoters(query, slot -> recent.holds(rows[slot]) ? 1 : 0);
        return Math.min(1, nearby / overall / FULL_SAY);
    }

    @Override
    public void learn(Query query, int first) {
        if (sample.count == sample.capacity) {
            int[] kept = IntStream.range(0, sample.capacity / 2).map(i -> 2 * i + dice.below(2)).toArray();
            sample.keep(kept);
            for (int i = 0; i < kept.length; i++) {
                rows[i] = rows[kept[i]];
            }
            chance /= 2;
            forest.regrow();
        }
        if (dice.nextDouble() < chance) {
            rows[sample.size()] = recent.count - 1;
            sample.add(query);
            forest.learn(query, first);
        }
    }
}
