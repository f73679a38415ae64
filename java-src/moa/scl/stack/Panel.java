package moa.scl.stack;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import moa.classifiers.Classifier;
import moa.scl.Mistake;
import moa.scl.source.Layout;

/** The experts, and the window of rows that they share. */
public final class Panel implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The built-in experts, as users name them. */
    public static final List<String> NAMES =
            List.of("slow", "labels", "neighbours", "forest", "network", "linear", "words");

    private static final class Seat implements Serializable {
        private static final long serialVersionUID = 1L;

        String name;
        Expert expert;

        /** The index of its first vote. */
        int first;
    }

    final Inputs inputs;

    /** Null if there is none. Its vote is the first. */
    final Expert.Slow slow;

    private final Words words;
    private final Window window;
    private final List<Seat> seats = new ArrayList<>();
    private final Set<String> without;
    private int votes;

    /** @param origin the first label */
    Panel(Instances header, Map<String, Classifier> added, Set<String> without, double origin, int seed) {
        this.without = without;
        inputs = new Inputs(header);
        window = new Window(inputs.all, inputs.numeric ? 8192 : 4096);
        words = Layout.hashed(header) == 0 ? null : new Words(inputs, Layout.hashed(header));
        Dice dice = new Dice(seed);
        int plain = inputs.features;
        Supplier<Expert.Slow> newSlow =
                () -> inputs.numeric ? new SlowForest(inputs, window, dice) : new SlowPool(header, seed);
        slow = plain == 0 ? null : seat("slow", newSlow);
        seat("labels", () -> new RecentLabels(inputs));
        if (plain > 0) {
            seat("neighbours", () -> new Neighbours(inputs, window, plain));
            seat("forest", () -> new Forest(inputs, window, plain, dice));
            seat("network", () -> new Network(inputs, window, plain, dice));
            seat("linear", () -> new LeastSquares(inputs, inputs.numeric ? inputs.all : plain));
        }
        if (plain > 0 && !inputs.numeric) {
            seat("linear", () -> new Logistic(inputs));
        }
        if (inputs.numeric) {
            seat("neighbours", () -> new Neighbours(inputs, window, inputs.labels));
        }
        seat("forest", () -> new Forest(inputs, window, inputs.all, dice));
        seat("network", () -> new Network(inputs, window, inputs.all, dice));
        if (words != null) {
            seat("words", () -> words);
        }
        added.forEach((name, learner) -> seat(name, () -> new MoaExpert(learner, inputs.numeric, origin)));
        if (seats.isEmpty()) {
            throw new Mistake("Stacked has no expert left for this stream. Leave fewer out, or add your own.");
        }
    }

    private <E extends Expert> E seat(String name, Supplier<E> make) {
        if (without.contains(name)) {
            return null;
        }
        E expert = make.get();
        Seat seat = new Seat();
        seat.name = name;
        seat.expert = expert;
        seat.first = votes;
        seats.add(seat);
        votes += expert.votes();
        return expert;
    }

    /** The indices of the votes that are given on a row with history, or on one without. */
    int[] votes(boolean withHistory) {
        return seats.stream()
                .filter(seat -> withHistory || !seat.expert.needsHistory())
                .flatMapToInt(seat -> IntStream.range(seat.first, seat.first + seat.expert.votes()))
                .toArray();
    }

    int[] wordsOf(Instance instance) {
        return words == null ? null : words.of(instance);
    }

    void vote(Query query) {
        query.votes = new double[votes][];
        query.notes = new Serializable[votes];
        query.evidence = null;
        for (Seat seat : seats) {
            if (query.hasHistory() || !seat.expert.needsHistory()) {
                seat.expert.vote(query, seat.first);
            }
        }
    }

    void learn(Query query) {
        inputs.learn(query);
        window.add(query);
        for (Seat seat : seats) {
            seat.expert.learn(query, seat.first);
        }
    }

    /** The sum for each name of a number that each vote has. */
    Map<String, Double> byName(double[] parts) {
        Map<String, Double> sums = new LinkedHashMap<>();
        for (Seat seat : seats) {
            for (int v = seat.first; v < seat.first + seat.expert.votes(); v++) {
                sums.merge(seat.name, parts[v], Double::sum);
            }
        }
        return sums;
    }
}
