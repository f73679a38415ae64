package moa.scl.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Named scores, in the order in which they were written. Which of two classes is the rarer is known
 * only at the end, so a score of the positive class has three values: for the first class, for the
 * second, and for the class that the user named or else the mean over all.
 */
public final class Sheet {
    /** In place of a class: the mean over all. */
    static final int NO_CLASS = -1;

    /** False in a run that an earlier release began, whose curves go on with the scores that they had. */
    final boolean full;

    private final int named;
    private final List<String> owners = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private double[] values = new double[128];
    private String owner = "";
    private boolean baseline;

    Sheet(boolean full, int named) {
        this.full = full;
        this.named = named;
    }

    /** Starts the learner's scores of one kind. */
    Sheet of(String kind) {
        owner = kind;
        baseline = false;
        return this;
    }

    Sheet ofBaseline(String name) {
        owner = name;
        baseline = true;
        return this;
    }

    boolean isBaseline() {
        return baseline;
    }

    void put(String name, double value) {
        if (names.size() == values.length) {
            values = Arrays.copyOf(values, 2 * values.length);
        }
        values[names.size()] = value;
        owners.add(owner);
        names.add(name);
    }

    void put(String name, double[] byClass, double mean) {
        put(name, named == NO_CLASS ? mean : at(byClass, named));
        put(null, at(byClass, 0));
        put(null, at(byClass, 1));
    }

    /** With the mean over the classes that have the score. */
    void put(String name, double[] byClass) {
        put(name, byClass, Agreement.mean(byClass, byClass));
    }

    private static double at(double[] byClass, int label) {
        return label < byClass.length ? byClass[label] : Double.NaN;
    }

    public double[] values() {
        return Arrays.copyOf(values, names.size());
    }

    /** Each score's place among the values, given the positive class or null. */
    public Map<String, Integer> places(Integer positive) {
        Map<String, Integer> places = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i) != null) {
                boolean byClass = i + 1 < names.size() && names.get(i + 1) == null;
                boolean rarer = byClass && positive != null && named == NO_CLASS;
                places.put(owners.get(i) + "_" + names.get(i), rarer ? i + 1 + positive : i);
            }
        }
        return places;
    }

    /** A column for each score, from the values of sheets that were written as this one was. */
    public Map<String, double[]> columns(List<double[]> lines, Integer positive) {
        Map<String, double[]> columns = new LinkedHashMap<>();
        places(positive).forEach((name, place) -> {
            double[] column = new double[lines.size()];
            Arrays.setAll(column, line -> lines.get(line)[place]);
            columns.put(name, column);
        });
        return columns;
    }
}
